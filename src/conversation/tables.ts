import { defineDerivedTables, erasedAs } from '../store/erasure.ts'

export const conversationTables = defineDerivedTables('conversation', [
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
  `-- The turn as a source. Null for one stored before provenance was recorded.
   ALTER TABLE exchanges ADD COLUMN turn TEXT;
   -- Where it is not null, everyone but "reader" is shown it in place of "messages".
   ALTER TABLE exchanges ADD COLUMN for_others TEXT;
   ALTER TABLE exchanges ADD COLUMN reader INTEGER;
   UPDATE exchanges SET for_others = '[]' WHERE chat GLOB 'group:*' AND messages GLOB '*"calls":[[]{*'
     AND (messages GLOB '*memor[yi]*' OR messages GLOB '*kg_*' OR messages GLOB '*list_reminders*');
   CREATE INDEX exchanges_by_turn ON exchanges (turn);
   ${erasedAs(
     'exchange',
     'exchanges',
     'turn',
     // Each later turn of the chat was shown it.
     `DELETE FROM exchanges WHERE id IN (
        SELECT later.id FROM exchanges erased JOIN exchanges later USING (self_id, chat)
        WHERE erased.turn = new.id AND later.id >= erased.id
      )`,
   )}`,
  `-- A "turn" is in the window. One that has "left" it awaits its "summary", which takes the place of several.
   ALTER TABLE exchanges ADD COLUMN kind TEXT NOT NULL DEFAULT 'turn'`,
])
