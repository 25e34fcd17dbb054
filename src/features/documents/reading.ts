import { stat } from 'node:fs/promises'
import PQueue from 'p-queue'
import QuickLRU from 'quick-lru'
import { Failure } from '../../core/failure.ts'
import { accountService, sharedService } from '../../core/scope.ts'
import { MINUTE } from '../../core/time.ts'
import { extractor, wholeText } from '../../extract/extractor.ts'
import { LARGEST_SOURCE, type Source } from '../../extract/jobs.ts'
import { partOfText } from '../../extract/parts.ts'
import { explaining } from '../../files/errors.ts'
import { models } from '../../llm/models.ts'
import type { Chunks } from '../../media/context.ts'
import { cacheKeyOf } from '../../media/received.ts'
import type { MediaSource } from '../../media/source.ts'
import { expectSuccess, http } from '../../net/http.ts'
import { chatKey } from '../../qq/chat.ts'
import { callerName } from '../../runtime/caller.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { fitting } from '../../runtime/values.ts'
import { asBrowser, sourceOfReply } from '../web/read.ts'
import { Pages } from './scans.ts'

const PART_LENGTH = 6000
/** Scanned pages are copied out until a part has this much. */
const SHORTEST_PART = 500
const KEPT_MS = 10 * MINUTE

interface Opened {
  name: string | undefined
  body: Pages | { text: string; isWhole: true }
}

/** Long documents that are being read, so that reading on neither fetches nor parses again. */
const openDocuments = accountService('open documents', (scope) => {
  const opened = new QuickLRU<string, Opened>({ maxSize: 4, maxAge: KEPT_MS })
  // Going through the entries is what drops the expired ones.
  scope.every(KEPT_MS, () => void [...opened])
  return opened
})

/** Each file is in memory whole while it is parsed, so few may be at once. */
const loading = sharedService('documents being loaded', () => new PQueue({ concurrency: 2 }))

/** One part of a document, and for a script its sheets too. */
export async function readPart(file: MediaSource, offset: number, context: ToolContext) {
  const { use, signal, caller } = context
  const options = { signal, handsOver: true }
  const withSource = <T>(work: (source: Source) => Promise<T>) =>
    use(loading).add(async () => work(await load(file, context)), { signal })
  const open = async (source: Source): Promise<Opened> => {
    const content = await use(extractor).content(source, options)
    const isPaged = 'pages' in content && (use(models).has('vision') || content.pages.some(Boolean))
    const body = isPaged ? new Pages(content.pages, context) : { text: wholeText(content), isWhole: true as const }
    return { name: source.name || content.title || undefined, body }
  }

  const key = await keyOf(file, context)
  const opened = (offset > 0 && use(openDocuments).get(key)) || (await withSource(open))
  const { name, body } = opened
  while (body instanceof Pages && !body.isWhole && body.text.length < offset + SHORTEST_PART) {
    await body.seeMore(await withSource(async (source) => source), context)
  }
  const { text, isWhole } = body
  if (!text.trim()) throw new Failure('unsupported', `${name ?? '这个文件'} 里没有读到文字`)
  if (offset > text.length) throw new Failure('param', `offset 超出了正文，它一共 ${text.length} 字`)
  if (!isWhole || text.length > PART_LENGTH) use(openDocuments).set(key, opened)

  const wantsSheets = caller.isScript && offset === 0 && !(body instanceof Pages)
  const sheets = wantsSheets ? await withSource((source) => use(extractor).sheets(source, options)) : undefined
  return fitting(PART_LENGTH, (length) => {
    const part = partOfText(text, offset, length)
    return { name, ...part, next_offset: part.next_offset ?? (isWhole ? null : text.length), sheets }
  })
}

async function keyOf({ origin }: MediaSource, { caller }: ToolContext): Promise<string> {
  if (origin.type === 'received') return cacheKeyOf(origin)
  if (origin.type === 'file') {
    const { size, mtimeMs } = await explaining(origin.path, stat(origin.path.absolute))
    return `${origin.path.absolute} ${size} ${mtimeMs}`
  }
  return `${caller.chat ? chatKey(caller.chat) : callerName(caller)} ${origin.type === 'url' && origin.url.href}`
}

async function load(file: MediaSource, context: ToolContext): Promise<Source> {
  const { origin } = file
  if (origin.type !== 'url') return { bytes: await gather(await file.open(context, LARGEST_SOURCE)), name: file.name }
  const options = asBrowser(context.scope, { signal: context.signal, maxBytes: LARGEST_SOURCE })
  const { body, headers, url } = expectSuccess(await context.use(http).stream(origin.url, options))
  return sourceOfReply({ bytes: await gather(body), headers, url })
}

/** Joining the chunks at the end would hold the file twice. Room that is never written to takes no memory. */
async function gather(chunks: Chunks): Promise<Buffer> {
  const room = Buffer.allocUnsafeSlow(LARGEST_SOURCE)
  let length = 0
  for await (const chunk of chunks) length += chunk.copy(room, length)
  return room.subarray(0, length)
}
