import { defineTables } from '../store/database.ts'

export const conversationTables = defineTables('conversation', [
  `CREATE TABLE exchanges (
     id INTEGER PRIMARY KEY,
     self_id INTEGER NOT NULL,
     chat TEXT NOT NULL,
     time INTEGER NOT NULL,
     tokens INTEGER NOT NULL,
     messages TEXT NOT NULL,
     -- Marks of the QQ messages that the turn sent.
     sent TEXT NOT NULL
   ) STRICT;
   CREATE INDEX exchanges_by_chat ON exchanges (self_id, chat);
   -- The last stored message that the model has been shown.
   CREATE TABLE read_marks (
     self_id INTEGER NOT NULL,
     chat TEXT NOT NULL,
     record INTEGER NOT NULL,
     PRIMARY KEY (self_id, chat)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE quiet_spells (
     self_id INTEGER NOT NULL,
     chat TEXT NOT NULL,
     until INTEGER NOT NULL,
     direct TEXT NOT NULL,
     PRIMARY KEY (self_id, chat)
   ) STRICT, WITHOUT ROWID`,
])
