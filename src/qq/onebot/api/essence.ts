import QuickLRU from 'quick-lru'
import { type Segment, textSegment, toSegments } from '../../segments.ts'
import { asDate, asNumber, asRows, asText, type Fields } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { writeAndCheck } from './verdict.ts'

/** By `msg_type`, in the rows that SnowLuma passes on from QQ's web page. */
const WEB_PARTS: Record<number, string> = { 2: '[表情]', 3: '[图片]', 4: '[文件]' }

function contentOf({ content, msg_content }: Fields): Segment[] {
  if (content !== undefined) return toSegments(content)
  return asRows(msg_content).map(({ msg_type, text }) => textSegment(WEB_PARTS[asNumber(msg_type)] ?? asText(text)))
}

/** QQ's own handles, by account and message id. Given only the id of an old message, NapCat swaps them. */
const handles = new QuickLRU<string, object>({ maxSize: 2000 })

/** SnowLuma gives no ids, and LLOneBot and go-cqhttp no content. */
export async function listEssence(bot: OneBot, groupId: number) {
  const rows = await bot.readRows('get_essence_msg_list', { group_id: groupId })
  for (const { message_id, msg_seq, msg_random } of rows) {
    if (!message_id || !msg_random) continue
    const handle = { group_id: groupId, msg_seq: asText(msg_seq), msg_random: asText(msg_random) }
    handles.set(`${await bot.selfId()} ${message_id}`, handle)
  }
  return rows.map((row) => ({
    messageId: asNumber(row.message_id) || undefined,
    time: asDate(row.sender_time ?? row.operator_time ?? row.add_digest_time),
    userId: asNumber(row.sender_id ?? row.sender_uin),
    name: asText(row.sender_nick),
    segments: contentOf(row),
  }))
}

export async function addEssence(bot: OneBot, messageId: number): Promise<void> {
  await writeAndCheck(bot, 'set_essence_msg', { message_id: messageId })
}

export async function removeEssence(bot: OneBot, messageId: number): Promise<void> {
  const handle = handles.get(`${bot.account.knownSelfId} ${messageId}`)
  await writeAndCheck(bot, 'delete_essence_msg', { message_id: messageId, ...handle })
}
