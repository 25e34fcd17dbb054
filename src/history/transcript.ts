import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { messageSource, noteRead, type Source } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { clip, foldWidthAndCase } from '../core/text.ts'
import { timeInZone } from '../core/time.ts'
import { qqAccount } from '../qq/account.ts'
import { accountId } from '../qq/account-id.ts'
import { type Chat, describeChat, isSameChat } from '../qq/chat.ts'
import { describeSegments } from '../qq/describe.ts'
import type { Message, MessageEvent, Sender } from '../qq/events.ts'
import { QQ } from '../qq/qq.ts'
import { displayName } from '../qq/roster.ts'
import { firstOf } from '../qq/segments.ts'
import { asNumber } from '../qq/values.ts'
import { type FoundMessage, findMessage } from './lookup.ts'

export interface TranscriptOptions {
  /** The longest that one message's content is shown. */
  maxChars?: number
  /** Adds a line with the time wherever the minute changes. */
  timed?: boolean
  /** Gives a speaker's name only where it is new. The number is always there. */
  namesOnce?: boolean
  /** Adds a line with the chat wherever that changes. */
  acrossChats?: boolean
  /** Words of which a shortened message should keep the first that it has in view. */
  focus?: readonly string[]
}

const MESSAGE_CHARS = 2000
const QUOTE_CHARS = 200
const NAME_CHARS = 24
const GROUP_ROLES = { owner: '群主', admin: '群管理', member: '' }

/** Keeps foreign text from posing as ours: it stays on its line, and has no 【】 nor anything that looks like them. */
export function defuse(text: string): string {
  return text
    .replace(/[【〖〘︻︗]/g, '[')
    .replace(/[】〗〙︼︘]/g, ']')
    .replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '\\n')
    .replace(/[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, '')
}

export const quotedId = ({ segments }: Message): number | undefined =>
  asNumber(firstOf('reply', segments)?.data.id) || undefined

/** The sources of what a request set up: its own message and the one that it quotes, and not the chat around them. */
export function requestSources(message: MessageEvent | undefined): Source[] {
  return message ? [message.id, quotedId(message)].flatMap((id) => (id ? messageSource(message.selfId, id) : [])) : []
}

/**
 * Writes messages for a model, one to a line: `【#8812 20002 群管理】值班乙：开会了`. What stands in 【】 comes from
 * OneBot and the config; names and content come after it and cannot imitate it.
 */
export class Transcriber {
  readonly #scope: Scope

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** The messages alone. A reply shows the id of the message that it quotes. */
  write(messages: readonly Message[], options: TranscriptOptions = {}): string {
    return this.#write(messages, options, new Map())
  }

  /** The same, with what each reply quotes, unless that is among the messages. One never stored is fetched. */
  async writeWithQuotes(chat: Chat, messages: readonly Message[], options: TranscriptOptions = {}): Promise<string> {
    const absent = new Set(messages.flatMap((message) => quotedId(message) ?? []))
    for (const { id } of messages) absent.delete(id)
    const quotes = await Promise.all([...absent].map(async (id) => [id, await this.#quote(chat, id)] as const))
    return this.#write(messages, options, new Map(quotes))
  }

  /** A message that a reply in `chat` quotes. A sender can make a reply point anywhere, so only this chat's count. */
  async quoted(chat: Chat, id: number): Promise<FoundMessage | undefined> {
    try {
      const message = await findMessage(this.#scope, new QQ(this.#scope.use(qqAccount)), id, chat)
      return isSameChat(message.chat, chat) ? message : undefined
    } catch (error) {
      if (error instanceof Failure) return undefined
      throw error
    }
  }

  /** A message's content, with the names of those whom it mentions. */
  content({ chat, segments }: Message): string {
    const roster = this.#scope.find(qqAccount)?.roster
    const nameOf = (userId: number) => {
      if (userId === this.#scope.use(accountId).known) return '你'
      const member = chat?.type === 'group' ? roster?.peek(chat.id, userId) : undefined
      return member && clip(displayName(member), NAME_CHARS)
    }
    return describeSegments(segments, { brief: true, nameOf })
  }

  /** A speaker's standing, in words. Empty for a plain member. */
  standing({ userId, role }: Sender): string {
    if (userId === this.#scope.use(accountId).known) return '你'
    const { owners, admins } = this.#scope.use(configuration).read(coreSettings)
    const ours = owners.includes(userId) ? '主人' : admins.includes(userId) ? '机器人管理员' : ''
    return [ours, GROUP_ROLES[role]].filter(Boolean).join(' ')
  }

  #write(messages: readonly Message[], options: TranscriptOptions, quotes: Map<number, string>): string {
    const { timezone } = this.#scope.use(configuration).read(coreSettings)
    const named = new Map<number, string>()
    const lines: string[] = []
    let previous = ''
    for (const [index, message] of messages.entries()) {
      if (options.acrossChats && message.chat && !isSameChat(message.chat, messages[index - 1]?.chat))
        lines.push(`【${describeChat(message.chat)}】`)
      const time = options.timed ? timeInZone(message.time, timezone) : ''
      if (time !== previous) lines.push(previous.startsWith(time.slice(0, 10)) ? time.slice(11) : time)
      previous = time

      const name = displayName(message.sender)
      const isNamed = options.namesOnce && named.get(message.sender.userId) === name
      named.set(message.sender.userId, name)
      const quote = quotes.get(quotedId(message) ?? 0)
      const shown = quote ? withoutReply(message) : message
      lines.push(this.#line('', shown, isNamed ? '' : name, options))
      if (quote) lines.push(` ${quote}`)
    }
    return lines.join('\n')
  }

  async #quote(chat: Chat, id: number): Promise<string> {
    const message = await this.quoted(chat, id)
    if (!message) return '【引用的消息已取不到】'
    if (message.isRecalled) return '【引用的消息已撤回】'
    return this.#line('引用 ', message, displayName(message.sender), { maxChars: QUOTE_CHARS })
  }

  #line(lead: string, message: Message, name: string, { maxChars = MESSAGE_CHARS, focus }: TranscriptOptions): string {
    const { id, sender } = message
    if (!('isErased' in message && message.isErased)) noteRead([messageSource(this.#scope.use(accountId).known, id)])
    const label = `${lead}#${id} ${sender.userId} ${this.standing(sender)}`.trimEnd()
    const content = this.content(message)
    const rest = content.length > maxChars ? `【共 ${content.length} 字，未显示完】` : ''
    return `【${label}】${defuse(`${name ? `${clip(name, NAME_CHARS)}：` : ''}${excerpt(content, maxChars, focus)}`)}${rest}`
  }
}

/** At most `length` characters of a text, from shortly before the first of `words` that it has, if they would otherwise miss it. */
export function excerpt(text: string, length: number, words: readonly string[] = []): string {
  if (words.length === 0 || text.length <= length) return clip(text, length)
  // Folded as a search term is, except where that would shift what follows.
  const folded = text.replace(/./gu, (given) => {
    const plain = foldWidthAndCase(given)
    return plain.length === given.length ? plain : given
  })
  const focus = words.find((word) => folded.includes(word)) ?? ''
  const position = folded.indexOf(focus)
  if (position + focus.length < length) return clip(text, length)
  return clip(`…${text.slice(position - Math.min(position, length >> 2)).replace(/^[\udc00-\udfff]/, '')}`, length)
}

const withoutReply = (message: Message): Message => ({
  ...message,
  segments: message.segments.filter(({ type }) => type !== 'reply'),
})

export const transcriber = accountService('transcriber', (scope) => new Transcriber(scope))
