import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { qqNumber } from '../../core/settings.ts'
import { clip } from '../../core/text.ts'
import { accountStore } from '../../qq/account-id.ts'
import { groupChat } from '../../qq/chat.ts'
import { identifyPerson } from '../../runtime/fields/members.ts'
import { callersPlace, callersReach, enterPlace } from '../../runtime/fields/places.ts'
import { type Place, placeName, placesAround, type Reach } from '../../runtime/place.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Page, page, paging } from '../../runtime/values.ts'
import { checkRoom, memoryContent, memoryRow, personalPlace } from './fields.ts'
import { MEMORY_CATEGORIES, type Memory, memories } from './memories.ts'

const person = z.string().trim().min(1).max(100).optional().describe('默认是调用者')
const category = z.enum(MEMORY_CATEGORIES).optional()
const subType = z.string().max(50).optional()

async function namedPlace(plan: CallPlan, who: string | undefined, groupId?: number): Promise<Place> {
  if (who === undefined && groupId === undefined) return personalPlace(plan)
  // First, so that a name is looked up in that group.
  if (groupId) plan.touch(groupChat(groupId))
  const here = callersPlace(plan)
  return {
    group_id: groupId ?? here.group_id,
    user_id: who === undefined ? here.user_id : await identifyPerson(plan, who),
  }
}

const readable = (who: string | undefined) =>
  new Reference('content', async (plan): Promise<Reach> => {
    if (who === undefined) return callersReach(plan)
    const place = enterPlace(plan, await namedPlace(plan, who), 'read')
    if (place.user_id === plan.caller.userId) return placesAround(place)
    // Only an admin gets this far, and outside a group has no way to name one.
    return place.group_id ? [place] : { person: place.user_id }
  })

const changeable = z
  .int()
  .transform(
    (id) =>
      new Reference('content', async (plan): Promise<Memory> => {
        const memory = (await accountStore(plan.scope, memories)).get('everything', id)
        if (!memory) throw new Failure('param', `没有 ${id} 号记忆`, { hint: '用 search_user_memory 查到 memory_id' })
        enterPlace(plan, memory, 'write')
        plan.lookups.inherit(plan.result)
        return memory
      }),
  )
  .describe('见 search_user_memory')

export const saveUserMemory = defineTool({
  name: 'save_user_memory',
  category: 'memory',
  description: '长期记住关于一个人的一件事；私聊里记的不会出现在群里',
  effect: 'write',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({
      content: memoryContent,
      user_id: person,
      group_id: qqNumber.optional(),
      category,
      sub_type: subType,
      importance: z.number().min(0).max(10).optional().describe('8 以上每轮都带上'),
    })
    .transform(({ user_id, group_id, ...fields }) => ({
      ...fields,
      place: new Reference('content', async (plan) =>
        enterPlace(plan, await namedPlace(plan, user_id, group_id), 'write'),
      ),
    })),
  async prepare({ place }, plan) {
    const store = await accountStore(plan.scope, memories)
    checkRoom(plan, place, () => store.count(place), '记忆')
  },
  summary: ({ content, sub_type, place }, { people, quote }) =>
    `记住${place.user_id ? `关于${people(place.user_id)}的` : ''}这件事：${quote([content, sub_type])}`,
  run({ place, ...fields }, { use, caller }) {
    const { id } = use(memories).save(place, undefined, fields, { author: caller.userId ?? 0 })
    return { memory_id: id, scope: placeName(place) }
  },
})

export const getUserMemories = defineTool({
  name: 'get_user_memories',
  category: 'memory',
  description: '列出记住的关于一个人的事',
  effect: 'read',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({ user_id: person, category, keyword: z.string().trim().max(200).optional(), ...paging })
    .transform(({ user_id, ...rest }) => ({ ...rest, reach: readable(user_id) })),
  async run({ reach, category, keyword, offset = 0, limit = 20 }, { scope }) {
    const store = await accountStore(scope, memories)
    if (keyword)
      return page(store.search(reach, keyword, { category, partly: false }), { offset, limit }).map(memoryRow)
    const { rows, total } = store.list(reach, { category, offset, limit })
    return new Page(rows, offset, total).map(memoryRow)
  },
})

export const searchUserMemory = defineTool({
  name: 'search_user_memory',
  category: 'memory',
  description: '按关键词搜索记忆，多个词用空格分开',
  effect: 'read',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({ query: z.string().trim().min(1).max(200), user_id: person, category, ...paging })
    .transform(({ user_id, ...rest }) => ({ ...rest, reach: readable(user_id) })),
  async run({ reach, query, category, offset, limit = 10 }, { scope }) {
    const store = await accountStore(scope, memories)
    return page(await store.searchBest(reach, query, { category }), { offset, limit }).map(memoryRow)
  },
})

export const updateUserMemory = defineTool({
  name: 'update_user_memory',
  category: 'memory',
  description: '修改一条记忆，旧内容留在历史里',
  effect: 'write',
  role: 'member',
  traits: ['unlogged'],
  input: z
    .object({ memory_id: changeable, content: memoryContent.optional(), category, sub_type: subType })
    .refine((args) => Object.keys(args).length > 1, '没有说要改什么'),
  summary: ({ memory_id, content, sub_type }, { quote }) =>
    `修改记忆${quote(clip(memory_id.content, 40))}${content || sub_type ? `，改成${quote([content, sub_type])}` : '的分类'}`,
  run: ({ memory_id, ...fields }, { use, caller }) =>
    memoryRow(use(memories).update(memory_id, fields, { author: caller.userId ?? 0 })),
})

export const deleteUserMemory = defineTool({
  name: 'delete_user_memory',
  category: 'memory',
  description: '彻底忘掉一条记忆，连同它的历史',
  effect: 'destructive',
  role: 'member',
  traits: ['unlogged'],
  input: z.object({ memory_id: changeable, user_id: qqNumber.optional().describe('用来核对') }),
  prepare({ memory_id, user_id }) {
    if (user_id && user_id !== memory_id.user_id) throw new Failure('param', `${memory_id.id} 号记忆不是 ${user_id} 的`)
  },
  summary: ({ memory_id }, { quote }) => `彻底忘掉${quote(clip(memory_id.content, 40))}`,
  run({ memory_id }, { use }) {
    use(memories).forget(memory_id)
    return { forgotten: memory_id.id }
  },
})
