import { createHash, randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import QuickLRU from 'quick-lru'
import { Failure } from '../../core/failure.ts'
import { MEGABYTE } from '../../core/size.ts'
import { HOUR, MINUTE, SECOND } from '../../core/time.ts'
import { http } from '../../net/http.ts'
import { trustedHttp } from '../../net/trusted.ts'
import type { Cancellation } from '../backend.ts'
import type { Chat } from '../chat.ts'
import { INLINE, inline, type Payload, payloadOf, startOf } from '../payload.ts'
import { asFields, asNumber, asRows, asText, type Fields, malformedReply } from '../values.ts'
import type { Bot } from './bot.ts'
import type { Attachment, MediaKind } from './parcel.ts'
import { reasonOf } from './refusal.ts'

/** What is larger than its kind allows goes as a file. */
const KINDS: Record<MediaKind, { type: number; largest: number; name: string }> = {
  image: { type: 1, largest: 20 * MEGABYTE, name: 'image.png' },
  video: { type: 2, largest: 30 * MEGABYTE, name: 'video.mp4' },
  record: { type: 3, largest: 20 * MEGABYTE, name: 'voice.silk' },
  file: { type: 4, largest: 200 * MEGABYTE, name: 'file' },
}
/** QQ takes 5 MB in base64, and does not say whether that is before or after encoding. */
const LARGEST_INLINE = 3.5 * MEGABYTE
const HASHED_START = 10_002_432
const TIMEOUT = 2 * MINUTE

/** Large content is not read into memory. It is lent for as long as the call that sends it lasts. */
const lent = new QuickLRU<string, Payload>({ maxSize: 20, maxAge: HOUR })

export async function takeContent(payload: Payload): Promise<string> {
  if (payload.size > KINDS.file.largest) throw new Failure('limit', 'QQ 官方机器人最多能发 200 MB 的文件')
  if (payload.size <= LARGEST_INLINE) return inline(await startOf(payload, payload.size))
  const handle = `lent://${randomUUID()}`
  lent.set(handle, payload)
  return handle
}

/** Returns the `file_info` that a message to this chat can carry. It shows nothing in QQ. */
export async function upload(bot: Bot, chat: Chat, attachment: Attachment, cancellation?: Cancellation) {
  const { kind, file } = attachment
  const name = attachment.name ?? KINDS[kind].name
  const post = (endpoint: string, body: object) =>
    bot.client.call('POST', `${bot.directory.pathOf(chat)}/${endpoint}`, body, {
      cancellation,
      timeoutMs: TIMEOUT,
      isHarmless: true,
    })

  async function describe(): Promise<object> {
    if (/^https?:\/\//.test(file)) return { file_type: KINDS[kind].type, url: file }
    const payload = file.startsWith(INLINE)
      ? payloadOf(Buffer.from(file.slice(INLINE.length), 'base64'))
      : lent.get(file)
    if (!payload) throw new Failure('param', '要发的文件已经不在了')
    const file_type = KINDS[payload.size > KINDS[kind].largest ? 'file' : kind].type
    if (payload.size <= LARGEST_INLINE) return { file_type, file_name: name, file_data: file.slice(INLINE.length) }
    const sizes = { file_type, file_name: name, file_size: payload.size, ...(await digestsOf(payload)) }
    const plan = await post('upload_prepare', sizes)
    for await (const part of putParts(bot, plan, payload))
      await untilStored(plan, () => post('upload_part_finish', part))
    return { file_type, file_name: name, upload_id: plan.upload_id }
  }
  const attempt = async () => post('files', { ...(await describe()), srv_send_msg: false })
  const reply = await attempt().catch((error: unknown) => {
    if (reasonOf(error) === 'transfer' || reasonOf(error) === 'fault') return attempt()
    throw error
  })
  if (!reply.file_info) throw malformedReply('上传文件')
  return asText(reply.file_info)
}

/** QQ refuses to finish a part until it has copied it to its own store, and the plan says how long to keep asking. */
async function untilStored(plan: Fields, finish: () => Promise<unknown>): Promise<unknown> {
  const { retry_timeout = plan.retry_timeout, retry_delay } = asFields(plan.upload_config)
  const givesUpAt = Date.now() + Math.min(asNumber(retry_timeout) * SECOND || TIMEOUT, TIMEOUT)
  for (;;) {
    try {
      return await finish()
    } catch (error) {
      if (reasonOf(error) !== 'transfer' || Date.now() >= givesUpAt) throw error
      await sleep(Math.min(asNumber(retry_delay) || 1, 10) * SECOND)
    }
  }
}

async function digestsOf(payload: Payload) {
  const [md5, sha1, start] = [createHash('md5'), createHash('sha1'), createHash('md5')]
  let position = 0
  for await (const piece of payload.pieces(MEGABYTE)) {
    md5.update(piece)
    sha1.update(piece)
    start.update(piece.subarray(0, Math.max(0, HASHED_START - position)))
    position += piece.length
  }
  return { md5: md5.digest('hex'), sha1: sha1.digest('hex'), md5_10m: start.digest('hex') }
}

/** Puts each part where the plan says, without the token, and yields what QQ must then be told of it. */
async function* putParts(bot: Bot, plan: Fields, payload: Payload) {
  // QQ's documents count parts from 0, and its code from 1.
  const parts = asRows(plan.parts).sort((a, b) => asNumber(a.index) - asNumber(b.index))
  const blockSize = asNumber(plan.block_size)
  if (blockSize <= 0 || parts.length < Math.ceil(payload.size / blockSize)) throw malformedReply('分片上传')
  for await (const body of payload.pieces(blockSize)) {
    const { index, presigned_url } = parts.shift() ?? {}
    const url = bot.link(asText(presigned_url))
    const client = bot.account.scope.use(url.startsWith(`${new URL(bot.client.url).origin}/`) ? trustedHttp : http)
    const { status } = await client.request(url, { method: 'PUT', body, timeoutMs: TIMEOUT })
    if (status >= 300) throw new Failure('service', `QQ 的文件服务器回答 HTTP ${status}，文件没有发出`)
    const md5 = createHash('md5').update(body).digest('hex')
    yield { upload_id: plan.upload_id, part_index: index, block_size: body.length, md5 }
  }
}
