import * as z from 'zod'
import type { Scope } from '../../core/scope.ts'
import { refuseMaskedEdit } from '../../core/secrets.ts'
import { AUTHOR, listFilters, placeText, reachOf, toPlace } from '../../runtime/panel/places.ts'
import { Conflict, found, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { MEMORY_CATEGORIES, memories } from './memories.ts'

const CHANGE = { author: AUTHOR, reason: '在面板里修改' }

const id = z.int()
const fields = {
  content: z.string().trim().min(1).max(4000),
  category: z.enum(MEMORY_CATEGORIES).optional(),
  importance: z.number().min(0).max(10).optional(),
}

const memoryOf = (account: Scope, memoryId: number) =>
  found(account.use(memories).get('everything', memoryId), '这条记忆')

export const memoryRoutes = {
  'GET /memories': route({ ...listFilters, ...paging }, ({ place, query, page }, { account }) => {
    const store = account.use(memories)
    const reach = reachOf(place)
    const { rows, total } = query ? store.listMatches(reach, query, pageOf(page)) : store.list(reach, pageOf(page))
    return { rows, total, pages: pages(total) }
  }),

  'GET /memories/history': route({ id }, (input, { account }) =>
    account.use(memories).history(memoryOf(account, input.id)),
  ),

  'POST /memories': route({ place: placeText, ...fields }, ({ place, ...given }, { account }) =>
    account.use(memories).save(toPlace(place), undefined, given, CHANGE),
  ),

  'PUT /memories': route({ id, updated: z.number(), ...fields }, ({ id: memoryId, updated, ...given }, { account }) => {
    const memory = memoryOf(account, memoryId)
    if (memory.updated !== updated || memory.deleted) throw new Conflict('这条记忆')
    refuseMaskedEdit('这条记忆', memory.content, given.content)
    return account.use(memories).update(memory, given, CHANGE)
  }),

  'DELETE /memories': route({ id }, (input, { account }) => account.use(memories).forget(memoryOf(account, input.id))),
}
