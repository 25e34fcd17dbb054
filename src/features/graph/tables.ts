import { defineTables } from '../../store/database.ts'

export const graphTables = defineTables('graph', [
  `CREATE TABLE graph_entities (
     id INTEGER PRIMARY KEY,
     self_id INTEGER NOT NULL,
     user_id INTEGER NOT NULL,
     group_id INTEGER NOT NULL,
     name TEXT NOT NULL,
     folded_name TEXT NOT NULL,
     type TEXT NOT NULL,
     properties TEXT NOT NULL,
     version INTEGER NOT NULL,
     updated INTEGER NOT NULL,
     deleted INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX graph_entities_by_name ON graph_entities (self_id, user_id, group_id, folded_name);
   CREATE TABLE graph_relations (
     id INTEGER PRIMARY KEY,
     self_id INTEGER NOT NULL,
     user_id INTEGER NOT NULL,
     group_id INTEGER NOT NULL,
     source INTEGER NOT NULL,
     target INTEGER NOT NULL,
     type TEXT NOT NULL,
     properties TEXT NOT NULL,
     version INTEGER NOT NULL,
     updated INTEGER NOT NULL,
     deleted INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX graph_relations_by_source ON graph_relations (source);
   CREATE INDEX graph_relations_by_target ON graph_relations (target);
   CREATE INDEX graph_relations_by_place ON graph_relations (self_id, user_id, group_id);
   CREATE TABLE graph_versions (
     subject TEXT NOT NULL,
     version INTEGER NOT NULL,
     action TEXT NOT NULL,
     state TEXT NOT NULL,
     author INTEGER NOT NULL,
     time INTEGER NOT NULL,
     PRIMARY KEY (subject, version)
   ) STRICT, WITHOUT ROWID`,
  `-- Holds all that a list filters and sorts by, so that only the rows shown are read.
   DROP INDEX graph_entities_by_name;
   CREATE INDEX graph_entities_by_name ON graph_entities (self_id, user_id, group_id, folded_name, deleted, type, updated)`,
])
