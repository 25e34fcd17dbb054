import { FULL_TEXT_OPTIONS } from '../../retrieval/substring-index.ts'
import { defineTables } from '../../store/database.ts'

export const memoryTables = defineTables('memory', [
  `CREATE TABLE memories (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     user_id INTEGER NOT NULL,
     group_id INTEGER NOT NULL,
     path TEXT,
     content TEXT NOT NULL,
     category TEXT NOT NULL,
     sub_type TEXT NOT NULL,
     importance REAL NOT NULL,
     author INTEGER NOT NULL,
     updated INTEGER NOT NULL,
     deleted INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   CREATE INDEX memories_by_place ON memories (self_id, user_id, group_id, path);
   CREATE TABLE memory_versions (
     id INTEGER PRIMARY KEY,
     memory_id INTEGER NOT NULL,
     action TEXT NOT NULL,
     content TEXT NOT NULL,
     reason TEXT NOT NULL,
     author INTEGER NOT NULL,
     time INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX memory_versions_by_memory ON memory_versions (memory_id);
   CREATE VIRTUAL TABLE memory_text USING fts5 (text, ${FULL_TEXT_OPTIONS});
   INSERT INTO memory_text (memory_text, rank) VALUES ('secure-delete', 1)`,
  'CREATE INDEX memories_by_importance ON memories (self_id, importance)',
])
