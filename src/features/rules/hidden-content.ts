import PQueue from 'p-queue'
import { Failure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { history } from '../../history/history.ts'
import { qqAccount } from '../../qq/account.ts'
import type { MessageEvent } from '../../qq/events.ts'
import { itemsOf, unfoldForward } from '../../qq/forwards.ts'
import { QQ } from '../../qq/qq.ts'
import { forwardIn } from '../../qq/resources.ts'
import type { Segment } from '../../qq/segments.ts'
import { type Content, contentOf, joinContent, textContent } from './content.ts'

const MOST_PICTURES = 9
const MOST_WAITING = 100
const PICTURE_TIME = 20 * SECOND

const scans = accountService('QR scans', () => new PQueue({ concurrency: 2 }))

/** A sticker from QQ's shop is not its sender's work. */
const isPicture = (segment: Segment) => segment.type === 'image' && !segment.data.emoji_id

export const hidesContent = ({ segments }: MessageEvent): boolean =>
  segments.some((segment) => isPicture(segment) || forwardIn(segment))

/** What a message's forwards and QR codes say. Whatever cannot be fetched or read says nothing. */
export async function hiddenContentOf(scope: Scope, { chat, segments }: MessageEvent): Promise<Content> {
  const qq = new QQ(scope.use(qqAccount))
  const unreadable = (error: unknown) => {
    scope.use(logger)[error instanceof Failure ? 'debug' : 'warn']('规则没能读取转发或图片', error)
    return []
  }
  const mayOpen = (id: string) => !scope.use(history).belongsElsewhere(id, chat)
  const forwarded: Segment[][] = []
  for (const forward of segments.flatMap((segment) => forwardIn(segment) ?? [])) {
    const unfolding = itemsOf(qq, forward).then((items) => unfoldForward(qq, items, { mayOpen }))
    for (const item of await unfolding.catch(unreadable)) forwarded.push(item.segments)
  }

  async function scan(segment: Segment): Promise<string[]> {
    const { qrTextIn } = await import('../../media/qr-reading.ts')
    const text = await qrTextIn({ chat, segment }, { scope, qq, signal: AbortSignal.timeout(PICTURE_TIME) })
    return text ? [text] : []
  }
  const queue = scope.use(scans)
  const pictures = queue.size < MOST_WAITING ? [segments, ...forwarded].flat().filter(isPicture) : []
  const codes = await Promise.all(
    pictures.slice(0, MOST_PICTURES).map((segment) => queue.add(() => scan(segment)).catch(unreadable)),
  )
  return joinContent([...forwarded.map((each) => contentOf(each)), ...codes.flat().map(textContent)])
}
