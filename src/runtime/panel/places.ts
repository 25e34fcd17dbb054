import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { type Place, parsePlace, type Reach } from '../place.ts'

/** The author recorded for edits made in the panel, which has no QQ number. */
export const AUTHOR = 0

export const placeText = z.string().trim().max(60)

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
