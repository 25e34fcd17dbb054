import QuickLRU from 'quick-lru'
import type { Chat } from '../chat.ts'
import { asFields, asRows, asText, type Fields } from '../values.ts'
import type { Bot } from './bot.ts'
import { type Reading, readQuoted } from './content.ts'
import { openIdIn } from './directory.ts'

/** `REFIDX_` and the message's own 16 bytes, in base64. What follows depends only on the sender and the chat. */
const OWN_PART_OF_INDEX = 29

function pictureKey(chat: Chat, { attachments }: Fields, index = ''): string | undefined {
  const names = asRows(attachments).map(({ filename }) => asText(filename))
  const sender = index.slice(OWN_PART_OF_INDEX)
  return names[0] && sender && index.startsWith('REFIDX_') ? [chat.id, sender, ...names].join(' ') : undefined
}

/** Works out which message another one quotes. QQ names it by an index and gives its content, but seldom its author. */
export class Quotes {
  readonly #bot: Bot
  /** A picture is often quoted under another index than it came with. Its file name is a hash of its content. */
  readonly #pictures = new QuickLRU<string, number>({ maxSize: 500 })

  constructor(bot: Bot) {
    this.#bot = bot
  }

  notePictures(id: number, chat: Chat, body: Fields, index: string | undefined): void {
    const key = body.attachments ? pictureKey(chat, body, index) : undefined
    if (key) this.#pictures.set(key, id)
  }

  /** For when a transaction was rolled back. */
  forget(): void {
    this.#pictures.clear()
  }

  /** One that the bot never heard gets a new id, by which it can be read for a while. */
  idOfQuoted(
    { chat, time, body }: { chat: Chat; time: Date; body: Fields },
    index: string | undefined,
    reading: Reading,
  ): number | undefined {
    const { ledger, directory, selfId } = this.#bot
    const [element] = asRows(body.msg_elements)
    // Tencent's own code trusts the element's index first.
    const known = this.#find(chat, asText(element?.msg_idx), element) ?? this.#find(chat, index, element)
    if (!element) return known

    const id = known ?? ledger.newId()
    const author = asFields(element.author)
    const openId = openIdIn(author)
    const userId = this.#bot.isSelf(openId) ? selfId : openId ? directory.idOf(openId) : 0
    const sender = { userId, nickname: asText(author.username), card: '', role: 'member' as const }
    const segments = readQuoted(element, body, reading)
    ledger.quoted.set(id, { id, sequence: 0, chat, time, sender, segments })
    return id
  }

  #find(chat: Chat, index: string | undefined, element: Fields = {}): number | undefined {
    if (!index || index.startsWith('TMP_')) return undefined
    return this.#bot.ledger.atIndex(chat, index) ?? this.#pictures.get(pictureKey(chat, element, index) ?? '')
  }
}
