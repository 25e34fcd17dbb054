import { defineDerivedTables, erasedAs } from '../../store/erasure.ts'

export const officialTables = defineDerivedTables('qq official', [
  'CREATE TABLE official_ids (id INTEGER PRIMARY KEY, open_id TEXT NOT NULL) STRICT',
  `CREATE TABLE official_seats (
     account INTEGER NOT NULL,
     group_id INTEGER NOT NULL,
     user_id INTEGER NOT NULL,
     nickname TEXT NOT NULL,
     role TEXT NOT NULL,
     is_robot INTEGER NOT NULL,
     joined_at INTEGER,
     spoke_at INTEGER,
     PRIMARY KEY (account, user_id, group_id)
   ) STRICT, WITHOUT ROWID`,
  `CREATE TABLE official_messages (
     id INTEGER PRIMARY KEY,
     account INTEGER NOT NULL,
     chat_type TEXT NOT NULL,
     chat_id INTEGER NOT NULL,
     time INTEGER NOT NULL,
     wire_id TEXT NOT NULL,
     idx TEXT
   ) STRICT`,
  `CREATE TABLE official_held (
     id INTEGER PRIMARY KEY,
     account INTEGER NOT NULL,
     chat TEXT NOT NULL,
     held_at INTEGER NOT NULL,
     parcel TEXT NOT NULL
   ) STRICT`,
  erasedAs('held', 'official_held'),
])
