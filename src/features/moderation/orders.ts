import { CHANGE, CLEAR, MUTE, UNMUTE, UNSTATED_SECONDS, type Verb } from '../../runtime/asking/grammar.ts'
import type { OwnWords } from '../../runtime/asking/own-words.ts'
import type { Item } from '../../runtime/fields/batch.ts'
import { THIRTY_DAYS } from './targets.ts'

// How people ask for moderation.

export const RENAME_GROUP: Verb = { says: /群的?名[称字]?(?!片)|群(?:改个?名字?|重?命名)/, with: CHANGE }
export const CARD_WORDS = /群?(?:名片|昵称|备注)|改个?名字?(?!片)|名字/
export const TITLE_WORDS = /(?:群|专属)?(?:头衔|称号)/
export const ADD_ESSENCE: Verb = { says: /精华|[加设]个?精(?!华)/, unless: CLEAR }
export const REMOVE_ESSENCE: Verb = { says: /精华|加精|设精/, with: CLEAR }

export function asksForMute(words: OwnWords, { user_id, seconds }: Item<{ seconds: number }>): boolean {
  if (seconds === 0) return words.orders(UNMUTE, user_id).length > 0
  const isStated = (stated: number) => Math.min(stated, THIRTY_DAYS - 1) === seconds
  return words
    .orders(MUTE, user_id)
    .some(({ durations }) => (durations.length > 0 ? durations.some(isStated) : seconds <= UNSTATED_SECONDS))
}

/** For a card or a title. An empty text clears it. */
export function asksForLabel(words: OwnWords, says: RegExp, { user_id, text }: Item<{ text: string }>): boolean {
  if (!text) return words.orders({ says, with: CLEAR }, user_id).length > 0
  return words.orders({ says, unless: CLEAR }, user_id).some(({ gives }) => gives(text))
}
