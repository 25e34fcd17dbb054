import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { shortened } from '../../core/text.ts'
import { accountStore } from '../../qq/account-id.ts'
import { enterPlace } from '../../runtime/fields/places.ts'
import { GLOBAL, type Place, placeName, placeOf, placesAround } from '../../runtime/place.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Page, page, paging } from '../../runtime/values.ts'
import { checkRoom, memoryContent, memoryRow, personalPlace } from './fields.ts'
import { type Memories, type Memory, memories } from './memories.ts'

const EFFECTS = {
  browse: 'read',
  read: 'read',
  search: 'read',
  history: 'read',
  write: 'write',
  delete: 'write',
  forget: 'destructive',
} as const
const PREVIEW_CHARS = 120
const QUOTED_CHARS = 40

type Action = keyof typeof EFFECTS

const REQUIRED: Partial<Record<Action, 'path' | 'query' | 'content'>> = {
  read: 'path',
  history: 'path',
  delete: 'path',
  forget: 'path',
  search: 'query',
  write: 'content',
}

/** The places meant, the narrowest first. With no scope named, those around the caller's own are searched too. */
function placesFor(plan: CallPlan, scope: 'self' | 'scene' | 'public' | undefined): Place[] {
  if (scope === 'public') return [GLOBAL]
  const own = personalPlace(plan)
  if (scope === 'scene' && own.group_id) return [{ ...own, user_id: 0 }]
  return scope ? [own] : placesAround(own)
}

const byNumber = (store: Memories, places: Place[], path: string) =>
  /^#?\d{1,15}$/.test(path) ? store.get(places, Number(path.replace('#', ''))) : undefined

/** What a write replaces. A path that only a wider place has makes a new memory, in the narrowest. */
const replaced = (store: Memories, places: Place[], path: string) =>
  store.at(places[0] ?? GLOBAL, path) ?? byNumber(store, places, path)

/** A path, or the number of a memory that has none. */
function locate(store: Memories, places: Place[], path: string): Memory {
  const found = places.map((place) => store.at(place, path)).find(Boolean) ?? byNumber(store, places, path)
  if (!found) throw new Failure('param', `没有叫 ${path} 的记忆`, { hint: '先用 browse 或 search 查' })
  return found
}

const preview = (memory: Memory) => ({ ...memoryRow(memory), content: shortened(memory.content, PREVIEW_CHARS) })

export const memory = defineTool({
  name: 'memory',
  category: 'memory',
  description: '浏览、搜索、读写长期记忆；write 整条替换，delete 留历史，forget 彻底清除',
  effect: 'destructive',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({
      action: z.enum(Object.keys(EFFECTS) as [Action]),
      path: z.string().trim().max(200).optional().describe('名字或 memory_id'),
      scope: z.enum(['self', 'scene', 'public']).optional().describe('自己的（默认）、全群的、全局的'),
      query: z.string().trim().max(200).optional(),
      content: memoryContent.optional(),
      reason: z.string().max(200).optional(),
      exclude_records: z.array(z.unknown()).max(500).optional().describe('不必填'),
      ...paging,
    })
    .superRefine((args, context) => {
      const needed = REQUIRED[args.action]
      if (needed && !args[needed])
        context.addIssue({ code: 'custom', path: [needed], message: `${args.action} 需要这一项` })
    })
    .transform(({ scope, exclude_records, ...args }) => ({
      ...args,
      places: new Reference('content', (plan) => placesFor(plan, scope)),
    })),
  unused: ({ action }) => ({ content: action !== 'write', query: action !== 'search', exclude_records: true }),
  async prepare({ action, path = '', places }, plan) {
    const [narrowest = GLOBAL] = places
    const store = await accountStore(plan.scope, memories)
    plan.effect = EFFECTS[action]
    enterPlace(plan, narrowest, action === 'write' ? 'write' : 'read')
    if (action === 'delete' || action === 'forget') {
      const found = locate(store, places, path)
      enterPlace(plan, placeOf(found), 'write')
      plan.note(`内容：“${shortened(found.content, QUOTED_CHARS)}”`)
    }
    // What was deleted is only for those who could restore it.
    const past = action === 'history' ? locate(store, places, path) : undefined
    if (past?.deleted) enterPlace(plan, placeOf(past), 'write')
    if (action !== 'write') return
    const existing = replaced(store, places, path)
    if (existing) enterPlace(plan, placeOf(existing), 'write')
    else checkRoom(plan, narrowest, () => store.count(narrowest), '记忆')
  },
  summary: ({ action, path, content, reason }, { quote }) =>
    action === 'write'
      ? `记下${quote([path, content, reason])}`
      : `${action === 'forget' ? '彻底忘掉' : '删除'}记忆${quote([path, reason])}`,
  async run({ action, path = '', query = '', content = '', reason, places, offset = 0, limit }, { use, caller }) {
    const store = use(memories)
    const change = { author: caller.userId ?? 0, reason }
    const folder = /^[./]*$/.test(path) ? '' : path.replace(/\/*$/, '/')
    if (action === 'search') {
      const found = (await store.searchBest(places, query)).filter((each) => `${each.path ?? ''}/`.startsWith(folder))
      return page(found, { offset, limit: limit ?? 5 }).map(preview)
    }
    if (action === 'browse') {
      const { rows, total } = store.list(places, { folder, offset, limit })
      return new Page(rows, offset, total).map(preview)
    }
    if (action === 'write') {
      const existing = replaced(store, places, path)
      const saved = existing
        ? store.update(existing, { content }, change)
        : store.save(places[0] ?? GLOBAL, path || undefined, { content }, change)
      return { memory_id: saved.id, scope: placeName(saved), path: saved.path ?? undefined }
    }

    const found = locate(store, places, path)
    if (action === 'history') {
      return page(store.history(found), { offset, limit }).map((version) => ({
        ...version,
        time: new Date(version.time),
      }))
    }
    if (found.deleted && action !== 'forget')
      throw new Failure('param', `${path} 已删除`, { hint: '旧内容在 history 里' })
    if (action === 'read') return memoryRow(found)
    if (action === 'delete') store.delete(found, change)
    else store.forget(found)
    return { [action === 'delete' ? 'deleted' : 'forgotten']: path }
  },
})
