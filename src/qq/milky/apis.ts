import type { zodApiCategories } from '@saltify/milky-types'
import type * as z from 'zod'

// Only the package's types are used here. Its schemas would reject replies and events that real implementations send.

type Categories = typeof zodApiCategories
type Apis = Categories['system']['apis'] &
  Categories['message']['apis'] &
  Categories['friend']['apis'] &
  Categories['group']['apis'] &
  Categories['file']['apis']

export type Api = keyof Apis

/** A misspelt option would silently take its default, which is often the opposite. */
export type Params<Name extends Api> = Apis[Name]['requestSchema'] extends z.ZodType
  ? z.input<Apis[Name]['requestSchema']>
  : Record<string, never>

export type Scene = 'group' | 'friend' | 'temp'

/** Which message. The number counts up within one chat, so the same number occurs in every chat. */
export interface Place {
  message_scene: Scene
  peer_id: number
  message_seq: number
}
