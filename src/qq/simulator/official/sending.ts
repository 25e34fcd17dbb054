import { createHash, randomUUID } from 'node:crypto'
import { MINUTE } from '../../../core/time.ts'
import { type Chat, chatKey } from '../../chat.ts'
import { atSegment, type RawSegment, replySegment, textSegment } from '../../segments.ts'
import { asFields, asNumber, asRows, asText, type Fields } from '../../values.ts'
import { EXTENSIONS } from '../attachments.ts'
import { MEBIBYTE } from '../bounded.ts'
import { LARGEST_FILE } from '../media.ts'
import { deny, inBeijing, indexOf, messageIdIn, numberOf, type Platform, wireIdOf } from './platform.ts'

const FILE_TYPES = ['', 'image', 'video', 'record', 'file']
const BLOCK_SIZE = 2 * MEBIBYTE
const PROACTIVE_A_MINUTE = 20
const MENTION = /(<qqbot-at-user id="\w+" \/>|<qqbot-at-everyone \/>)/

export function sendMessage(platform: Platform, chat: Chat, body: Fields) {
  const { world, switches } = platform
  const group = chat.type === 'group' ? world.group(chat.id) : undefined
  if (group && world.isBotMuted(group)) deny(40054002, '机器人被禁言')
  const spend = allowanceFor(platform, chat, body)
  const isMarkdown = body.msg_type === 2
  const text = asText(isMarkdown ? asFields(body.markdown).content : body.content)
  if (isMarkdown ? body.content : body.keyboard || body.markdown) deny(22006, '消息类型与内容不匹配')
  if (isMarkdown && !switches.markdown) deny(40034127, '无 markdown 权限')
  if (body.keyboard && !switches.buttons) deny(304037, '没有发消息按钮组件的权限')
  if (text.length > switches.longestText) deny(40054007, '消息长度超限')
  if (!switches.links && /https?:\/\//.test(text)) deny(40054010, '不允许发送 URL')

  const quoted = asText(asFields(body.message_reference).message_id)
  const segments = [
    ...(quoted.startsWith('REFIDX_') ? [replySegment(messageIdIn(quoted))] : []),
    ...text.split(MENTION).flatMap((part, index): RawSegment | [] => {
      if (index % 2 === 1 && part.includes('everyone')) return atSegment('all')
      if (index % 2 === 1 && isMarkdown) return atSegment(numberOf(part.split('"')[1]))
      return part ? textSegment(part) : []
    }),
    ...(body.msg_type === 7 ? [attachmentOf(platform, chat, asText(asFields(body.media).file_info))] : []),
  ]
  if (segments.length === 0) deny(22006, '消息是空的')
  spend()
  const { id, time } = platform.cause.send({ chat, segments }, segments)
  const buttons = asRows(asFields(asFields(body.keyboard).content).rows).flatMap((row) => asRows(row.buttons))
  if (buttons.length > 0) platform.buttons.set(id, buttons)
  return { id: wireIdOf(id), timestamp: inBeijing(time), ext_info: { ref_idx: indexOf(id) } }
}

/** Refuses a message that may not go now, or returns what counts it as sent. */
function allowanceFor({ allowances, switches, proactiveAt }: Platform, chat: Chat, body: Fields): () => unknown {
  const trigger = asText(body.msg_id ?? body.event_id)
  if (!trigger) {
    if (!switches.proactive) deny(chat.type === 'group' ? 40034105 : 40054013, '主动消息失败, 无权限')
    const recent = (proactiveAt.get(chatKey(chat)) ?? []).filter((time) => time > Date.now() - MINUTE)
    if (recent.length >= PROACTIVE_A_MINUTE) deny(40034100, '主动消息发送超过频控限制')
    return () => proactiveAt.set(chatKey(chat), [...recent, Date.now()])
  }
  const allowance = allowances.get(trigger)
  const sequence = asNumber(body.msg_seq) || 1
  if (allowance?.chat !== chatKey(chat)) deny(40034024, '请求参数 msg_id 无效或越权')
  if (allowance.sequences.includes(sequence)) deny(40054005, '消息被去重，请检查请求 msgseq')
  if (allowance.endsAt < Date.now()) deny(40034005, '回复消息 msg_id 已过期')
  if (allowance.sequences.length >= allowance.most) deny(40034128, '被动回复时间或者次数超过限制')
  return () => allowance.sequences.push(sequence)
}

function attachmentOf({ files }: Platform, chat: Chat, info: string): RawSegment {
  const file = files.get(info)
  if (file?.chat !== chat.type) deny(304080, '文件信息无效')
  return { type: file.type, data: { file: file.content, name: file.name } }
}

export function uploadFile({ world: { media }, files, uploads }: Platform, chat: Chat, body: Fields) {
  const type = FILE_TYPES[asNumber(body.file_type)] || deny(850019, '不支持的文件格式')
  const data = asText(body.file_data)
  if (data.length > 5 * MEBIBYTE) deny(850031, '上传文件超过大小限制')
  const bytes = data ? Buffer.from(data, 'base64') : Buffer.concat(uploads.get(asText(body.upload_id)) ?? [])
  uploads.delete(asText(body.upload_id))
  if (bytes.length === 0 && !body.url) deny(850026, '下载原始文件失败')
  const { name: content } = body.url
    ? media.add({ name: randomUUID(), size: 0, url: asText(body.url) })
    : media.addBytes(bytes, EXTENSIONS.get(type) ?? '')
  const file_info = randomUUID()
  files.set(file_info, { chat: chat.type, type, content, name: asText(body.file_name) })
  return { file_uuid: randomUUID(), file_info, ttl: 86_400 }
}

export function prepareUpload({ uploads, origin }: Platform, _chat: Chat, { file_size, md5, sha1, md5_10m }: Fields) {
  if (!md5 || !sha1 || !md5_10m) deny(850012, '缺少文件摘要')
  if (asNumber(file_size) > LARGEST_FILE) deny(850031, '上传文件超过大小限制')
  const upload_id = randomUUID()
  uploads.set(upload_id, [])
  for (const old of [...uploads.keys()].slice(0, -4)) uploads.delete(old)
  const parts = Array.from({ length: Math.ceil(asNumber(file_size) / BLOCK_SIZE) }, (_part, index) => ({
    index: index + 1,
    presigned_url: `${origin}/_parts/${upload_id}/${index}`,
  }))
  const upload_config = { concurrency: 1, retry_timeout: 300, retry_delay: 1 }
  return { upload_id, block_size: String(BLOCK_SIZE), parts, upload_config }
}

export function finishPart({ uploads }: Platform, _chat: Chat, { upload_id, part_index, md5 }: Fields) {
  const part = uploads.get(asText(upload_id))?.[asNumber(part_index) - 1]
  if (!part || createHash('md5').update(part).digest('hex') !== md5) deny(850012, '分片校验失败')
  return {}
}
