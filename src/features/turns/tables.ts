import { defineDerivedTables, erasedAs } from '../../store/erasure.ts'

export const turnTables = defineDerivedTables('turns', [
  `CREATE TABLE turns (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     -- Null for a message that got no turn, as are the columns from "wake" on.
     turn TEXT UNIQUE,
     self_id INTEGER NOT NULL,
     time INTEGER NOT NULL,
     group_id INTEGER,
     user_id INTEGER,
     name TEXT,
     message_id INTEGER,
     outcome TEXT NOT NULL,
     reason TEXT NOT NULL,
     chat TEXT NOT NULL,
     wake TEXT,
     answer TEXT,
     tokens INTEGER,
     milliseconds INTEGER,
     ended INTEGER,
     -- When the oldest turn in the history that it was shown ended.
     history_since INTEGER
   ) STRICT;
   CREATE INDEX turns_by_time ON turns (time);
   CREATE INDEX turns_by_chat ON turns (chat, time);
   CREATE INDEX turns_by_user ON turns (user_id, time);
   -- What the caller said. It goes with their own messages alone, so that an erased turn can still be found.
   CREATE TABLE turn_words (id INTEGER PRIMARY KEY, said TEXT NOT NULL) STRICT;
   CREATE TABLE turn_details (id INTEGER PRIMARY KEY, detail TEXT NOT NULL) STRICT;
   -- The pieces of requests, each stored once. A message belongs to the first turn that sent it; the rest, to a day.
   CREATE TABLE turn_parts (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     hash BLOB NOT NULL UNIQUE,
     turn_id INTEGER,
     day INTEGER,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX turn_parts_by_turn ON turn_parts (turn_id);
   CREATE TRIGGER drop_turn AFTER DELETE ON turns BEGIN
     DELETE FROM turn_words WHERE id = old.id;
     DELETE FROM turn_details WHERE id = old.id;
   END;
   CREATE TRIGGER drop_turn_detail AFTER DELETE ON turn_details BEGIN
     DELETE FROM turn_parts WHERE turn_id = old.id;
     -- A provider's refusal may quote the request.
     UPDATE turns SET answer = NULL, reason = iif(outcome = 'failed', '这一轮没有完成', reason) WHERE id = old.id;
   END;
   ${erasedAs('turn words', 'turn_words')};
   ${erasedAs(
     'turn record',
     'turns',
     'id',
     // With it go the later turns whose history reaches back to it: they were shown it, and they share its parts.
     `DELETE FROM turn_details WHERE id = new.id;
      DELETE FROM turn_details WHERE id IN (
        SELECT later.id FROM turns erased JOIN turns later USING (chat, self_id)
        WHERE erased.id = new.id AND later.id > erased.id AND later.history_since <= erased.ended
      )`,
   )}`,
])
