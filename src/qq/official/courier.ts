import { randomInt } from 'node:crypto'
import { Failure } from '../../core/failure.ts'
import { HOUR } from '../../core/time.ts'
import { type Chat, isSameChat } from '../chat.ts'
import { asFields, asText, type Fields } from '../values.ts'
import type { Bot } from './bot.ts'
import { spell } from './markup.ts'
import { needsMarkdown, type Parcel, withoutKeyboard, withWords } from './parcel.ts'
import { reasonOf } from './refusal.ts'
import { upload } from './uploads.ts'

/** What makes a message a reply. */
export type Trigger = { msg_id: string } | { event_id: string }

const TYPE = { text: 0, markdown: 2, media: 7 }
const SEQUENCES = 65_535
const LINK = /(?:https?:\/\/|www\.)[!-'*-~]+/gi
const DOMAIN_DOT = /(?<=[a-z\d])\.(?=[a-z]{2})/gi

/** Puts one parcel on the wire, in the richest form that QQ will take. */
export class Courier {
  readonly #bot: Bot
  /** It starts anywhere, so that another run does not repeat a pair of `msg_id` and `msg_seq`. */
  #sequence = randomInt(SEQUENCES)
  readonly #refusedUntil = { keyboard: 0, markdown: 0 }

  constructor(bot: Bot) {
    this.#bot = bot
  }

  /** Returns the message's id, if QQ gave one. Without a trigger the message is proactive. */
  async post(chat: Chat, given: Parcel, trigger: Trigger | undefined): Promise<number | undefined> {
    const bot = this.#bot
    const mayUse = (what: 'keyboard' | 'markdown') => Date.now() > this.#refusedUntil[what]
    let isMarkdown = needsMarkdown(given) && !given.attachment && mayUse('markdown')
    let parcel = isMarkdown && mayUse('keyboard') && bot.buttons.areHeard ? given : withoutKeyboard(given)
    let dropped: 'keyboard' | 'markdown' | undefined
    const tried = new Set<unknown>()
    for (;;) {
      const shown = parcel.keyboard && bot.buttons.show(parcel.keyboard, chat, (id) => bot.directory.openIdOf(id))
      const body = { ...(await this.#bodyOf(chat, parcel, isMarkdown)), keyboard: shown?.keyboard, ...trigger }
      try {
        const id = this.#enter(chat, await this.#transmit(chat, body, trigger !== undefined))
        if (shown) shown.panel.under = id
        if (dropped) this.#refusedUntil[dropped] = Date.now() + HOUR
        return id
      } catch (error) {
        const reason = reasonOf(error)
        // QQ's codes for refused buttons are listed for guilds only.
        if (isMarkdown && (reason === 'markdown' || reason === 'other' || reason === 'unoffered')) {
          dropped = parcel.keyboard ? 'keyboard' : 'markdown'
          isMarkdown = dropped === 'keyboard'
          parcel = withoutKeyboard(parcel)
          continue
        }
        if (tried.has(reason)) throw error
        tried.add(reason)
        if (reason === 'link') parcel = withWords(parcel, withoutLinks)
        else if (reason === 'transfer' && parcel.attachment) parcel.attachment.info = undefined
        else if (reason !== 'repeated') throw error
      }
    }
  }

  async #bodyOf(chat: Chat, { pieces, attachment, quotes }: Parcel, isMarkdown: boolean): Promise<object> {
    const { directory, ledger, selfId } = this.#bot
    const mention = (who: number | 'all') => {
      if (who === 'all') return '<qqbot-at-everyone />'
      const openId = isMarkdown && who !== selfId && directory.findOpenId(who)
      return openId ? `<qqbot-at-user id="${openId}" />` : `@${directory.nameOf(who) || who}`
    }
    const content = spell(pieces, { isMarkdown, mention })
    if (isMarkdown) return { msg_type: TYPE.markdown, markdown: { content } }
    const quoted = quotes ? ledger.locate(quotes) : undefined
    const index = isSameChat(quoted?.chat, chat) && quoted?.index
    const quote = index ? { message_reference: { message_id: index } } : undefined
    if (!attachment) return { msg_type: TYPE.text, content, ...quote }
    attachment.info ??= await upload(this.#bot, chat, attachment)
    return { msg_type: TYPE.media, content: content || undefined, media: { file_info: attachment.info }, ...quote }
  }

  /** A reply of unknown outcome is sent once more: the same `msg_seq` cannot post twice. */
  async #transmit(chat: Chat, fields: object, isReply: boolean): Promise<Fields> {
    this.#sequence = (this.#sequence % SEQUENCES) + 1
    const body = { ...fields, msg_seq: this.#sequence }
    const send = () => this.#bot.client.call('POST', `${this.#bot.directory.pathOf(chat)}/messages`, body)
    return send().catch((error: unknown) => {
      if (!isReply || !(error instanceof Failure && error.outcomeUnknown)) throw error
      return send().catch((again: unknown) => {
        if (reasonOf(again) === 'repeated') return {}
        throw error
      })
    })
  }

  /** The message has gone, so a database that cannot be written costs it only its id. */
  #enter(chat: Chat, { id, ext_info }: Fields): number | undefined {
    try {
      return id
        ? this.#bot.ledger.enter(chat, { wireId: asText(id), index: asText(asFields(ext_info).ref_idx) })
        : undefined
    } catch (error) {
      this.#bot.account.log.warn('没能记下发出的消息的 ID', error)
      return undefined
    }
  }
}

const withoutLinks = (words: string) => words.replace(LINK, '（QQ 不让发这个链接）').replace(DOMAIN_DOT, '．')
