import { Failure } from '../core/failure.ts'
import { sharedService } from '../core/scope.ts'
import { http } from '../net/http.ts'
import { trustedHttp } from '../net/trusted.ts'
import type { Received } from '../qq/operations/media.ts'
import { Refusal } from '../qq/refusal.ts'
import { asText } from '../qq/values.ts'
import type { Chunks, MediaContext } from './context.ts'
import { tooLarge } from './identify.ts'

/** The loopback address from which an account's own simulator serves media, as QQ's servers would. A real account has none. */
export const simulatedMediaOrigin = sharedService<string | undefined>('simulated media origin', () => undefined)

const LABELS: Record<string, string> = { image: '图片', mface: '表情', record: '语音', video: '视频' }

export const labelOf = ({ segment }: Received): string => LABELS[segment.type] ?? '文件'

export function nameOf({ segment: { data } }: Received): string {
  return asText(data.name ?? data.file ?? data.file_id)
}

/** A bare id has none: it is the caller's own text, whatever it looks like. */
export function linkOf({ segment: { data } }: Received): string | undefined {
  return [asText(data.url)].find((place) => /^https?:\/\//.test(place))
}

/** Stays the same when the link is renewed. A sender chooses the name, so the name alone will not do. */
export function cacheKeyOf(received: Received): string {
  const { chat, segment } = received
  const key = JSON.stringify([chat, segment.type, segment.data.file, segment.data.file_id, linkOf(received)])
  return key.replace(/[?&]rkey=[^&"]*/g, '')
}

/** The body behind a link that the implementation gave, or undefined if QQ no longer honours it. */
async function openLink(url: string, { scope, signal }: MediaContext, maxBytes: number) {
  const isSimulated = URL.canParse(url) && new URL(url).origin === scope.use(simulatedMediaOrigin)
  const client = scope.use(isSimulated ? trustedHttp : http)
  const { status, body } = await client.stream(url, { maxBytes, signal, timeoutMs: Number.POSITIVE_INFINITY })
  if (status < 300) return body
  body.destroy()
  if (status < 500) return undefined
  throw new Failure('service', `${new URL(url).host} 回答 HTTP ${status}`)
}

/** The content of something that was received. Its link is tried first, and renewed once if it has expired. */
export async function openReceived(received: Received, context: MediaContext, maxBytes: number): Promise<Chunks> {
  const link = linkOf(received)
  const body = link && (await openLink(link, context, maxBytes))
  if (body) return body

  const label = labelOf(received)
  const expired = (cause?: Failure) =>
    new Failure('onebot', `${label}已过期或不存在${cause ? `：${cause.message}` : ''}`, {
      hint: received.chat
        ? '请对方重新发一次'
        : '如果它是消息里的 ID，请对方重发；群文件先用 get_file_url 取链接；如果是本地文件，核对它在 data/files 里的路径',
      cause,
    })
  const fresh = await context.qq.api.freshCopy(received).catch((error: unknown) => {
    const isGone =
      error instanceof Refusal &&
      error.kind === 'onebot' &&
      !['offline', 'rate', 'unsupported', 'unknown outcome'].includes(error.class ?? '')
    throw isGone ? expired(error) : error
  })
  if (fresh.bytes) {
    if (fresh.bytes.length > maxBytes) throw tooLarge(label, maxBytes)
    return [fresh.bytes]
  }
  if (fresh.path && !fresh.url && !link) {
    throw new Failure('unsupported', `协议端只给了${label}在它那台机器上的路径，取不到内容`, {
      hint: '在协议端开启“本地文件转 URL”（enableLocalFile2Url）',
    })
  }
  const renewed = fresh.url && (await openLink(fresh.url, context, maxBytes))
  if (!renewed) throw expired()
  return renewed
}
