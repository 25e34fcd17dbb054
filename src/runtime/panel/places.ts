import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import type { Chat } from '../../qq/chat.ts'
import { type Place, parsePlace, type Reach } from '../place.ts'

/** The author recorded for edits made in the panel, which has no QQ number. */
export const AUTHOR = 0

export const placeText = z.string().trim().max(60)

/** What a list of stored things is narrowed by. */
export const listFilters = { place: placeText.optional(), query: z.string().trim().max(200).optional() }

export function toPlace(text: string): Place {
  const place = parsePlace(text)
  if (place) return place
  const [, group] = /^group:([^:]*[^\d:][^:]*)/.exec(text) ?? []
  if (group) throw new Failure('param', `${group} 不是群号`)
  const [, person] = /user:(.*\D.*)$/.exec(text) ?? []
  if (person) throw new Failure('param', `${person} 不是 QQ 号`)
  throw new Failure('param', `看不懂作用域 ${text}`, {
    hint: '写成 global、user:QQ号、group:群号 或 group:群号:user:QQ号',
  })
}

/** As a filter, a group takes in its members and a person all of their chats. */
export function reachOf(text: string | undefined): Reach {
  if (!text) return 'everything'
  const place = toPlace(text)
  if (place.group_id) return place.user_id ? [place] : { group: place.group_id }
  return place.user_id ? { person: place.user_id } : [place]
}

/** The same filter, for what belongs to a chat and has people in it. */
export function groupAndPerson(text: string | undefined): { chat?: Chat; person?: number } {
  const { group_id, user_id } = toPlace(text || 'global')
  return { chat: group_id ? { type: 'group', id: group_id } : undefined, person: user_id || undefined }
}
