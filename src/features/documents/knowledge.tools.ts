import { setTimeout as delay } from 'node:timers/promises'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { fold } from '../../retrieval/tokens.ts'
import { namedGroupId } from '../../runtime/fields/chats.ts'
import { deployment } from '../../runtime/policy.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, shownAs } from '../../runtime/values.ts'
import { catalogue } from './catalogue.ts'
import { type Document, type Library, library } from './library.ts'
import type { Hit } from './search.ts'
import { strayFolders } from './shelves.ts'

const HITS = 5
const FILES = 20
const PAGE_CHARS = 4000
const MOST_NOTES = 5
/** How long the host waits for the index before it answers from what is there. */
const PATIENCE = 5 * SECOND
const NO_DOCUMENTS = '这里还没有资料。共用的放进 data/knowledge，某个群的放进 data/knowledge/群号'

export const knowledge = defineTool({
  name: 'knowledge',
  category: 'memory',
  description: '检索本群和角色的资料文件，返回原文片段和位置；给 filename 读原文，都不给则列出文件',
  effect: 'read',
  role: 'member',
  timeoutMs: 30 * MINUTE,
  input: z
    .object({
      action: z.enum(['list', 'search', 'read']).optional(),
      query: z.string().trim().max(500).optional(),
      filename: z.string().trim().max(500).optional(),
      scope: z.enum(['all', 'persona', 'chat']).default('all'),
      offset: z.int().nonnegative().default(0),
      group_id: namedGroupId.optional().meta({ chatDefault: true }),
    })
    .refine(({ action, query }) => action !== 'search' || query, { path: ['query'], error: '检索时必填' })
    .refine(({ action, filename }) => action !== 'read' || filename, { path: ['filename'], error: '读原文时必填' }),
  unused: ({ action }) => ({ query: action && action !== 'search' }),
  async run({ query = '', filename, scope, offset, ...given }, { use, targetIfAny, caller, role }) {
    const action = given.action ?? (query ? 'search' : filename ? 'read' : 'list')
    const impatience = use(deployment).host ? () => delay(PATIENCE, undefined, { ref: false }) : undefined
    const all = await use(library).documents(use(catalogue).shelvesOf(targetIfAny, scope), impatience)
    if (action === 'read') return read(use(library), findDocument(all, filename ?? ''), offset)

    const documents = filename ? [findDocument(all, filename)] : all
    // Their names may tell of other groups.
    const strays = role === 'owner' && !caller.chat && !caller.groups ? strayFolders(use(catalogue).data) : []
    const notes = [...(all.length === 0 ? [NO_DOCUMENTS] : []), ...strays]
    if (action === 'search') return search(use(library), documents, query, offset, notes)
    const listed = page(documents, { offset, limit: FILES }).map((document) => ({
      filename: document.name,
      chars: document.indexed?.chars,
      modified: document.modified,
      problem: troubleWith(document),
    }))
    return notes.length > 0 ? { ...listed, notes } : listed
  },
})

const troubleWith = ({ name, indexed }: Document) =>
  indexed ? (indexed.problem ?? undefined) : `${name} 还在建索引，稍后再查`

function findDocument(documents: Document[], given: string): Document {
  const wanted = fold(given.replaceAll('\\', '/'))
  const exact = documents.find(({ name }) => name === given)
  const alike = documents.filter(({ name }) => `/${fold(name)}`.endsWith(`/${wanted}`))
  const found = exact ?? (alike.length === 1 ? alike[0] : undefined)
  if (found) return found
  if (alike.length === 0) throw new Failure('param', `没有叫 ${given} 的资料`, { hint: '不带参数调用，可以列出全部' })
  throw new Failure(
    'param',
    `有几份资料都叫 ${given}：${alike
      .slice(0, FILES)
      .map(({ name }) => name)
      .join('、')}`,
  )
}

function placeOf(at: { filename: string; heading?: string; page?: number; line?: number; offset: number }): string {
  const parts = [
    at.filename,
    at.heading,
    at.page && `第 ${at.page} 页`,
    at.line && `第 ${at.line} 行`,
    `offset=${at.offset}`,
  ]
  return `[${parts.filter(Boolean).join(' · ')}]`
}

const loosely = ({ nearness }: Hit) =>
  nearness ? '这些段落只是意思相近，未必贴切' : '没有很贴切的段落，这些只含部分关键词'

const readOn = (next: number | null) => (next === null ? [] : [`（后面还有，offset=${next}）`])

async function search(source: Library, documents: Document[], query: string, offset: number, others: string[]) {
  const hits = await source.search(documents, query)
  const found = page(hits, { offset, limit: HITS }).map(({ name, heading, header, page, line, start, text }) => ({
    filename: name,
    heading: heading || undefined,
    page: page ?? undefined,
    line: line ?? undefined,
    offset: start,
    text: header + text.trim(),
  }))
  const troubles = documents.flatMap((document) => troubleWith(document) ?? [])
  const notes = [
    ...(hits[0] && Math.max(hits[0].coverage, hits[0].nearness ?? 0) < 0.5 ? [loosely(hits[0])] : []),
    ...troubles.slice(0, MOST_NOTES),
    ...(troubles.length > MOST_NOTES ? [`另有 ${troubles.length - MOST_NOTES} 份没有查到，详见 action=list`] : []),
    ...others,
  ]
  const passages = found.items.map((hit) => `${placeOf(hit)}\n${hit.text}`)
  const nothing = hits.length > 0 ? `共 ${hits.length} 段，offset=${offset} 之后没有了` : '没有找到相关内容'
  const lines = [...(passages.length > 0 ? passages : [nothing]), ...readOn(found.next_offset), ...notes]
  return shownAs({ ...found, notes: notes.length > 0 ? notes : undefined }, lines.join('\n'))
}

function read(source: Library, document: Document, offset: number) {
  const { name, indexed } = document
  if (!indexed || indexed.problem) throw new Failure(indexed ? 'config' : 'timeout', troubleWith(document) ?? '')
  if (offset > indexed.chars) throw new Failure('param', `offset 超出了 ${name} 的 ${indexed.chars} 字`)
  const { text, heading, header, page } = source.read(indexed, offset, PAGE_CHARS)
  const next_offset = offset + text.length < indexed.chars ? offset + text.length : null
  const at = { filename: name, heading: heading || undefined, page: page ?? undefined, offset }
  return shownAs(
    { ...at, total_chars: indexed.chars, next_offset, text: header + text },
    [placeOf(at), header + text, ...readOn(next_offset)].join('\n'),
  )
}
