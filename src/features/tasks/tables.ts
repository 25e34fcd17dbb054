import { defineDerivedTables, erasedAs } from '../../store/erasure.ts'

export const taskTables = defineDerivedTables('tasks', [
  `CREATE TABLE tasks (
     id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, since it names a folder
     self_id INTEGER NOT NULL,
     chat_type TEXT,
     chat_id INTEGER,
     creator INTEGER,
     token TEXT,
     is_private INTEGER NOT NULL,
     goal TEXT NOT NULL,
     status TEXT NOT NULL DEFAULT 'queued',
     inbox TEXT NOT NULL, -- what its model has yet to be told
     report TEXT NOT NULL DEFAULT '',
     questions INTEGER NOT NULL DEFAULT 0,
     is_announced INTEGER NOT NULL DEFAULT 1,
     model_calls INTEGER NOT NULL DEFAULT 0,
     milliseconds INTEGER NOT NULL DEFAULT 0,
     created_at INTEGER NOT NULL,
     changed_at INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX tasks_by_status ON tasks (self_id, status, changed_at);
   CREATE TABLE task_messages (
     id INTEGER PRIMARY KEY,
     task_id INTEGER NOT NULL,
     time INTEGER NOT NULL,
     message TEXT NOT NULL
   ) STRICT;
   CREATE INDEX task_messages_by_task ON task_messages (task_id);
   CREATE TABLE task_files (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     task_id INTEGER NOT NULL,
     name TEXT NOT NULL,
     size INTEGER NOT NULL,
     digest TEXT NOT NULL,
     is_sent INTEGER NOT NULL DEFAULT 0,
     UNIQUE (task_id, name, digest)
   ) STRICT`,
  `-- A task that was made from something erased may finish and report. Then its words go; its files stay.
   ALTER TABLE tasks ADD COLUMN is_erased INTEGER NOT NULL DEFAULT 0;
   ${erasedAs('task', 'tasks', 'id', 'UPDATE tasks SET is_erased = 1 WHERE id = CAST(new.id AS INTEGER)')};
   CREATE TRIGGER wipe_erased_task AFTER UPDATE OF is_erased, status, is_announced ON tasks
   WHEN new.is_erased AND new.is_announced AND new.status NOT IN ('queued', 'running', 'waiting_input') BEGIN
     DELETE FROM task_messages WHERE task_id = new.id;
     UPDATE tasks SET goal = '[涉及已撤回或已删除的内容，不再保留]', inbox = '', report = '' WHERE id = new.id;
   END`,
])
