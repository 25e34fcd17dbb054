import type { Chat, GroupRole } from '../qq/chat.ts'
import type { Message } from '../qq/events.ts'
import { textSegment } from '../qq/segments.ts'
import { respell } from '../qq/spellings.ts'
import { FULL_TEXT_OPTIONS, tag } from '../retrieval/substring-index.ts'
import { defineDerivedTables } from '../store/erasure.ts'

export const historyTables = defineDerivedTables('history', [
  `-- QQ's message ids are 32-bit hashes: they have no order and they collide. "record" is the order of arrival.
   CREATE TABLE messages (
     record INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     chat TEXT NOT NULL,
     message_id INTEGER NOT NULL,
     sequence INTEGER NOT NULL,
     time INTEGER NOT NULL,
     user_id INTEGER NOT NULL,
     nickname TEXT NOT NULL,
     card TEXT NOT NULL,
     role TEXT NOT NULL,
     -- 0 for a message that we sent, until the implementation reports it.
     reported INTEGER NOT NULL,
     recalled INTEGER NOT NULL,
     segments TEXT NOT NULL
   ) STRICT;
   CREATE INDEX messages_by_chat ON messages (self_id, chat);
   CREATE INDEX messages_by_id ON messages (message_id);

   CREATE VIRTUAL TABLE message_text USING fts5 (
     tokens, content = '', contentless_delete = 1, ${FULL_TEXT_OPTIONS}
   );

   -- Turns a span of time into a span of records, which the full-text index can seek to.
   CREATE TABLE message_days (day INTEGER PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL) STRICT;

   -- Recalls of messages that are not stored, which the implementation may still hand out.
   CREATE TABLE unmatched_recalls (
     self_id INTEGER NOT NULL,
     chat TEXT NOT NULL,
     message_id INTEGER NOT NULL,
     time INTEGER NOT NULL,
     PRIMARY KEY (message_id, chat, self_id)
   ) STRICT, WITHOUT ROWID;

   -- Where each image, voice clip, file and forward was seen. "record" is 0 outside a stored message.
   CREATE TABLE message_resources (
     id TEXT NOT NULL,
     self_id INTEGER NOT NULL,
     chat TEXT NOT NULL,
     record INTEGER NOT NULL,
     in_forward INTEGER NOT NULL,
     time INTEGER NOT NULL,
     PRIMARY KEY (id, self_id, chat, record, in_forward)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX message_resources_by_record ON message_resources (record);

   CREATE TABLE requests (
     self_id INTEGER NOT NULL,
     kind TEXT NOT NULL,
     group_id INTEGER NOT NULL,
     user_id INTEGER NOT NULL,
     flag TEXT NOT NULL,
     comment TEXT NOT NULL,
     time INTEGER NOT NULL,
     answered INTEGER NOT NULL,
     PRIMARY KEY (self_id, kind, group_id, user_id)
   ) STRICT;`,
  `-- Has a row while the search index may still hold words of deleted messages.
   CREATE TABLE index_residue (id INTEGER PRIMARY KEY AUTOINCREMENT) STRICT;
   -- A message of ours that may repeat something erased is "recalled" = 2: it stands in QQ, and its words are not kept.
   CREATE TRIGGER erase_messages INSTEAD OF INSERT ON erasures WHEN new.kind = 'message' BEGIN
     UPDATE messages SET recalled = 2, segments = '[]'
     WHERE message_id = CAST(substr(new.id, instr(new.id, ':') + 1) AS INTEGER)
       AND +self_id = CAST(new.id AS INTEGER) AND user_id = self_id AND NOT recalled;
   END;
   CREATE TRIGGER unindex_erased AFTER UPDATE OF recalled ON messages WHEN NOT old.recalled BEGIN
     DELETE FROM message_text WHERE rowid = new.record;
     DELETE FROM message_resources WHERE record = new.record;
     INSERT INTO index_residue VALUES (NULL);
   END`,
  `-- When an account heard nothing. Its one row without an end says since when it has been listening.
   CREATE TABLE outages (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     self_id INTEGER NOT NULL,
     since INTEGER NOT NULL,
     until INTEGER
   ) STRICT;

   -- QQ's history was asked for an outage's messages in a chat. Those from "reached" on are stored.
   CREATE TABLE outage_fills (
     outage INTEGER NOT NULL,
     chat TEXT NOT NULL,
     reached INTEGER NOT NULL,
     PRIMARY KEY (outage, chat)
   ) STRICT, WITHOUT ROWID;`,
])

const WITHHELD = 2
const WITHHELD_TEXT = '[这条消息涉及已撤回或已删除的内容，不再保留]'

export interface StoredMessage extends Message {
  /** Rises with each message stored. */
  record: number
  chat: Chat
  isRecalled: boolean
  /** Its words are gone: it was recalled, or is our own and may have repeated something erased. */
  isErased: boolean
}

export interface MessageRow {
  record: number
  chat: string
  message_id: number
  sequence: number
  time: number
  user_id: number
  nickname: string
  card: string
  role: GroupRole
  recalled: number
  segments: string
}

export function toStoredMessage(row: MessageRow): StoredMessage {
  return {
    record: row.record,
    id: row.message_id,
    sequence: row.sequence,
    chat: chatOfKey(row.chat),
    time: new Date(row.time),
    sender: { userId: row.user_id, nickname: row.nickname, card: row.card, role: row.role },
    segments: row.recalled === WITHHELD ? [textSegment(WITHHELD_TEXT)] : JSON.parse(row.segments).map(respell),
    isRecalled: row.recalled === 1,
    isErased: row.recalled !== 0,
  }
}

export function chatOfKey(key: string): Chat {
  const [type, id] = key.split(':')
  return { type: type as Chat['type'], id: Number(id) }
}

export const chatTag = ({ type, id }: Chat): string => tag(type === 'group' ? 'g' : 'p', id)
export const speakerTag = (userId: number): string => tag('u', userId)
