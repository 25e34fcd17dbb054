import { randomBytes } from 'node:crypto'
import QuickLRU from 'quick-lru'
import { type Chat, isSameChat } from '../chat.ts'
import type { SegmentData } from '../segments.ts'
import { asFields, asText, type Fields } from '../values.ts'

const CALLBACK = 1
const LONGEST_LABEL = 10

export type Keyboard = SegmentData['keyboard']

/** The callback buttons under one message. */
interface Panel {
  chat: Chat
  /** That message's id, once it is sent. */
  under?: number
  isUsed?: boolean
}

interface Button {
  panel: Panel
  words: string
  /** If it is for certain people, theirs is the only press that counts, and only once. */
  people: number[]
}

export const labelsOf = ({ content }: Keyboard): string[] =>
  content.rows.flatMap(({ buttons }) => buttons.map((button) => asText(asFields(asFields(button).render_data).label)))

/** The callback buttons that the bot has shown. Each goes by a random key, so a press can mean only what we wrote. */
export class Buttons {
  /** Whether QQ tells this bot of presses. */
  areHeard = true
  readonly #shown = new QuickLRU<string, Button>({ maxSize: 1000 })

  /** The keyboard as QQ takes it, with OpenIDs for short ids. */
  show({ content }: Keyboard, chat: Chat, openIdOf: (id: number) => string): { keyboard: object; panel: Panel } {
    const panel: Panel = { chat }
    const toWire = (button: Fields) => {
      const [action, look] = [asFields(button.action), asFields(button.render_data)]
      const render_data = { ...look, label: [...asText(look.label)].slice(0, LONGEST_LABEL).join('') }
      if (action.type !== CALLBACK) return { ...button, render_data }
      const key = randomBytes(9).toString('hex')
      const given = asFields(action.permission)
      const people = [given.specify_user_ids ?? []].flat().map(Number)
      this.#shown.set(key, { panel, words: asText(action.data), people })
      const permission = people.length > 0 ? { ...given, specify_user_ids: people.map(openIdOf) } : given
      return { id: key, render_data, action: { ...action, permission, data: key } }
    }
    const rows = content.rows.map(({ buttons }) => ({ buttons: buttons.map(asFields).map(toWire) }))
    return { keyboard: { content: { rows } }, panel }
  }

  /** Undefined for a press that does not count. */
  press(key: string, chat: Chat, userId: number): { words: string; under: number | undefined } | undefined {
    const button = this.#shown.get(key)
    if (!button || button.panel.isUsed || !isSameChat(button.panel.chat, chat)) return undefined
    const { panel, words, people } = button
    if (people.length > 0 && !people.includes(userId)) return undefined
    panel.isUsed = people.length > 0
    return { words, under: panel.under }
  }
}
