import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { shortened } from '../../core/text.ts'
import { MINUTE } from '../../core/time.ts'
import { partOfText } from '../../extract/parts.ts'
import { addressGuard } from '../../net/guard.ts'
import { parseHttpUrl } from '../../net/url.ts'
import { chatKey } from '../../qq/chat.ts'
import { callerName } from '../../runtime/caller.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { fitting } from '../../runtime/values.ts'
import type { Page } from './provider.ts'
import { storedPages } from './stored-pages.ts'

const PART_LENGTH = 4000
/** Within what the pipeline shows at once. */
const LONGEST_PART = 12_000
const LONGEST_TEXT = 1_000_000
/** Models write `offset: 0` for a first reading too, so the start of an older copy is read afresh. */
const FRESH_MS = 10 * MINUTE

export const offset = z.int().nonnegative().optional().describe('续读时填上次的 next_offset')
export const maxLength = z
  .int()
  .positive()
  .optional()
  .describe(`每次最多几个字，默认 ${PART_LENGTH}，至多 ${LONGEST_PART}`)

interface PartWanted {
  url: string
  offset?: number
  max_length?: number
}

/** One part of a page. The first call reads and stores it; a call with `offset` reads on in that copy. */
export async function partOfPage(
  wanted: PartWanted,
  source: string,
  { caller, use }: ToolContext,
  read: (url: URL) => Promise<Page>,
) {
  const url = parseHttpUrl(wanted.url)
  const { offset: start = 0, max_length = PART_LENGTH } = wanted
  const key = { reader: caller.chat ? chatKey(caller.chat) : callerName(caller), source, url: url.href }
  const stored = wanted.offset === undefined ? undefined : use(storedPages).find(key)
  let page: Page | undefined = start > 0 || (stored && stored.read_at > Date.now() - FRESH_MS) ? stored : undefined
  if (!page && start > 0) {
    await use(addressGuard).refusePrivate(url)
    throw new Failure('param', '这个网页还没有读过，或存下的副本已经过期', { hint: '不带 offset 从头读' })
  }
  if (!page) {
    page = withinLimits(await read(url))
    use(storedPages).save(key, page)
  }

  const { text } = page
  if (start > text.length) throw new Failure('param', `offset 超出了正文，它一共 ${text.length} 字`)
  const about = { url: page.url, title: page.title }
  return fitting(Math.min(max_length, LONGEST_PART), (length) => ({ ...about, ...partOfText(text, start, length) }))
}

function withinLimits({ url, title, text }: Page): Page {
  const kept = text.length > LONGEST_TEXT ? `${shortened(text, LONGEST_TEXT)}\n[正文太长，后面的没有保存]` : text
  // SQLite would end the text at a NUL, and offsets would no longer match.
  return { url, title: shortened(title, 200), text: kept.replaceAll('\0', '') }
}
