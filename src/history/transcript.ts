import { configuration } from '../core/config.ts'
import { Failure } from '../core/failure.ts'
import { messageSource, noteRead, type Source } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { clip, foldWidthAndCase } from '../core/text.ts'
import { MINUTE, timeInZone } from '../core/time.ts'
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
  /** Gives a speaker's name and whole number only where they are new, and after that the number's last digits. */
  namesOnce?: boolean
  /** For reading many at once. All but the latest lose their ids, unless one is likely to be needed, and exact times. */
  skims?: boolean
  /** Adds a line with the chat wherever that changes. */
  acrossChats?: boolean
  /** Words of which a shortened message should keep the first that it has in view. */
  focus?: readonly string[]
}

export const MESSAGE_CHARS = 2000
const QUOTE_CHARS = 200
const NAME_CHARS = 24
const TAIL_DIGITS = 3
/** A shorter number costs no more than its tail. */
const SHORTENED_FROM = 1_000_000
/** A list is skimmed if it is longer than the first, and then but for its last few. */
const SKIMMED = { beyond: 30, butLast: 5 }
const ROUGH_TIME = 15 * MINUTE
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

  /**
   * The fewest tokens, for a request that holds nothing else: a list of speakers, then `A 开会了` for each message.
   * `withNames` puts names in place of the 【A】 in the model's answer. The caller notes the messages as read.
   */
  writeForSummary(messages: readonly Message[]): { text: string; withNames(answer: string): string } {
    const senders = new Map(messages.map(({ sender }) => [sender.userId, sender]))
    const codes = new Map([...senders.keys()].map((userId, index) => [userId, codeOf(index)]))
    const unmistakable = uniqueBy(senders.values(), displayName)
    const names = new Map<string | undefined, string>()
    const lines = [...senders.values()].map((sender) => {
      const [code, given] = [codes.get(sender.userId), displayName(sender)]
      const name = defuse(clip(given, NAME_CHARS)) + (unmistakable.has(sender) ? '' : `(${sender.userId})`)
      names.set(code, name)
      return `【${`${code} ${this.standing(sender).replace('你', '机器人')}`.trimEnd()}】${name}`
    })
    const timeLine = this.#timeLines()
    const authors = new Map(messages.map(({ id, sender }) => [id, codes.get(sender.userId)]))
    for (const message of messages) {
      const answered = authors.get(quotedId(message) ?? 0)
      const content = defuse(clip(this.content(withoutReply(message)), MESSAGE_CHARS))
      lines.push(...timeLine(message, ROUGH_TIME))
      lines.push(`${codes.get(message.sender.userId)} ${answered ? `[回复 ${answered}]` : ''}${content}`)
    }
    const withNames = (answer: string) =>
      answer.replace(/【([A-Z]+)[^】]{0,12}】/g, (all, code) => names.get(code) ?? all)
    return { text: lines.join('\n'), withNames }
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
    const timeLine = this.#timeLines()
    // Speakers whose numbers end alike keep them whole, so that none can pass for another.
    const shortened = uniqueBy(new Set(messages.map(({ sender }) => sender.userId)), tailOf)
    const quotedIds = new Set(messages.map(quotedId))
    const named = new Map<number, string>()
    const lines: string[] = []
    let hasSkippedIds = false
    for (const [index, message] of messages.entries()) {
      const { id, sender, segments } = message
      if (options.acrossChats && message.chat && !isSameChat(message.chat, messages[index - 1]?.chat))
        lines.push(`【${describeChat(message.chat)}】`)
      const isSkimmed = options.skims && messages.length > SKIMMED.beyond && index < messages.length - SKIMMED.butLast
      if (options.timed) lines.push(...timeLine(message, isSkimmed ? ROUGH_TIME : 0))

      const name = displayName(sender)
      const isNamed = options.namesOnce && named.get(sender.userId) === name
      named.set(sender.userId, name)
      const skipsId = isSkimmed && index > 0 && !quotedIds.has(id) && segments.every(isWords)
      hasSkippedIds ||= Boolean(skipsId)
      const who = isNamed && shortened.has(sender.userId) ? tailOf(sender.userId) : `${sender.userId}`
      const label = skipsId ? who.replace('…', '') : `#${id} ${who}`
      const quote = quotes.get(quotedId(message) ?? 0)
      lines.push(this.#line(label, quote ? withoutReply(message) : message, isNamed ? '' : name, options))
      if (quote) lines.push(` ${quote}`)
    }
    if (hasSkippedIds) lines.push('【三位数是 QQ 尾号；略去的 # 号可用 recall_chat 搜到】')
    return lines.join('\n')
  }

  /** Gives the line with a message's time, unless the last one given is of the same minute or `within` as long ago. */
  #timeLines(): (message: Message, within: number) => string[] {
    const { timezone } = this.#scope.use(configuration).read(coreSettings)
    let previous = { text: '', time: 0 }
    return ({ time }, within) => {
      const text = timeInZone(time, timezone)
      const isSameDay = previous.text.startsWith(text.slice(0, 10))
      if (text === previous.text || (isSameDay && Math.abs(+time - previous.time) < within)) return []
      previous = { text, time: +time }
      return [isSameDay ? text.slice(11) : text]
    }
  }

  async #quote(chat: Chat, id: number): Promise<string> {
    const message = await this.quoted(chat, id)
    if (!message) return '【引用的消息已取不到】'
    if (message.isRecalled) return '【引用的消息已撤回】'
    return this.#line(`引用 #${id} ${message.sender.userId}`, message, displayName(message.sender), {
      maxChars: QUOTE_CHARS,
    })
  }

  #line(lead: string, message: Message, name: string, { maxChars = MESSAGE_CHARS, focus }: TranscriptOptions): string {
    const { id, sender } = message
    if (!('isErased' in message && message.isErased)) noteRead([messageSource(this.#scope.use(accountId).known, id)])
    const label = `${lead} ${this.standing(sender)}`.trimEnd()
    const content = this.content(message)
    const rest = content.length > maxChars ? `【共 ${content.length} 字，未显示完】` : ''
    return `【${label}】${defuse(`${name ? `${clip(name, NAME_CHARS)}：` : ''}${excerpt(content, maxChars, focus)}`)}${rest}`
  }
}

/** At most `length` characters of a text, from shortly before the first of `words` that it has, if they would otherwise miss it. */
export function excerpt(text: string, length: number, words: readonly string[] = []): string {
  if (words.length === 0 || text.length <= length) return clip(text, length)
  // Folded as a search term is, except where that would shift what follows. Folding leaves most characters alone.
  const folded = text.replace(/[^\u4e00-\u9fffa-z\d\s]/gu, (given) => {
    const plain = foldWidthAndCase(given)
    return plain.length === given.length ? plain : given
  })
  const focus = words.find((word) => folded.includes(word)) ?? ''
  const position = folded.indexOf(focus)
  if (position + focus.length < length) return clip(text, length)
  return clip(`…${text.slice(position - Math.min(position, length >> 2)).replace(/^[\udc00-\udfff]/, '')}`, length)
}

const tailOf = (userId: number) => (userId < SHORTENED_FROM ? `${userId}` : `…${String(userId).slice(-TAIL_DIGITS)}`)

/** The items whose key no other has. */
function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Set<Item | undefined> {
  const sole = new Map<string, Item | undefined>()
  for (const item of items) sole.set(keyOf(item), sole.has(keyOf(item)) ? undefined : item)
  return new Set(sole.values())
}

/** A to Z, then AA. */
const codeOf = (index: number): string =>
  (index < 26 ? '' : codeOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26))

/** Nothing that a tool opens by the message's id. */
const isWords = ({ type }: Message['segments'][number]) => ['text', 'at', 'face', 'reply'].includes(type)

const withoutReply = (message: Message): Message => ({
  ...message,
  segments: message.segments.filter(({ type }) => type !== 'reply'),
})

export const transcriber = accountService('transcriber', (scope) => new Transcriber(scope))
