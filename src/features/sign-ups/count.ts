import { MINUTE } from '../../core/time.ts'
import type { StoredMessage } from '../../history/tables.ts'
import { quotedId } from '../../history/transcript.ts'
import type { Message } from '../../qq/events.ts'
import { plainText } from '../../qq/segments.ts'
import { readChain } from './chains.ts'
import { List, namesOf } from './list.ts'
import { mayBeReply, type Reply, readReply } from './replies.ts'
import type { SignUp } from './store.ts'
import { namesAnOption } from './votes.ts'
import { QUESTION, tidy } from './words.ts'

/** A bare reply counts while the sign-up was last spoken of within this many messages, or this lately. */
const NEARBY_MESSAGES = 8
const NEARBY_TIME = 3 * MINUTE
/** For how long a question about something else takes the replies that could be meant for it. */
const RIVAL_TIME = 2 * MINUTE
/** A shorter message, such as 哈哈哈, is nothing that +1 could agree with. */
const SHORTEST_REMARK = 5
const ON_TOPIC = /报名|接龙|投票|名额|还有(?:谁|人|没)/
const ASKS_THE_GROUP = /谁|有人|有没有人|大家|你们|[扣打]1/

/** Whether a message quotes something, mentions anyone but the bot, or holds more than words and faces. */
const pointsElsewhere = ({ segments }: Message, selfId: number) =>
  segments.some(({ type, data }) => (type === 'at' ? Number(data.qq) !== selfId : type !== 'text' && type !== 'face'))

/** Goes through a group's messages in order, and gives each reply to the sign-up that it answers. */
export class Count {
  /** Newest first, which is the order in which they get a reply that would fit several. */
  readonly lists: List[]
  readonly #selfId: number
  #index = 0
  /** Until when a question about something else has the floor. */
  #rivalUntil = 0
  /** Until when 取消 answers the bot's own question. */
  #confirmingUntil = 0
  #previousId = 0
  /** The latest talk of something else, unless a sign-up has been spoken of since. */
  #aside: Message | undefined

  constructor(signUps: SignUp[], selfId: number) {
    this.lists = signUps.map((signUp) => new List(signUp))
    this.#selfId = selfId
  }

  take(message: StoredMessage): void {
    const { sender, id } = message
    const time = +message.time
    const open = this.lists.filter((list) => list.covers(message))
    if (message.isRecalled) {
      for (const list of open) for (const name of namesOf(sender)) list.knownNames.add(name)
      return
    }
    const text = plainText(message.segments).trim()
    const index = this.#index++
    const isOurs = sender.userId === this.#selfId
    const answered = isOurs ? undefined : this.#answer(open, message, text)
    const named = open.filter(({ signUp }) => signUp.announcement === id || text.includes(signUp.title))
    for (const list of answered ? [answered] : named) {
      list.lastSpoken = { index, time }
      if (!list.related.has(id)) list.related.set(id, undefined)
      this.#rivalUntil = 0
    }
    const said = tidy(text)
    const isRelated = Boolean(answered) || named.length > 0
    const isOnTopic = ON_TOPIC.test(said) || open.some(({ signUp }) => namesAnOption(said, signUp.options))
    this.#previousId = id
    if (isRelated || isOnTopic) this.#aside = undefined
    else if (!isOurs && said.length >= SHORTEST_REMARK) this.#aside = message
    if (isRelated) return
    if (isOurs && text.includes('确认')) this.#confirmingUntil = time + RIVAL_TIME
    else if (ASKS_THE_GROUP.test(said) && (QUESTION.test(said) || said.includes('1')) && !ON_TOPIC.test(said))
      this.#rivalUntil = time + RIVAL_TIME
  }

  #answer(open: List[], message: StoredMessage, text: string): List | undefined {
    const time = +message.time
    if (text.startsWith('取消') && !ON_TOPIC.test(text) && time < this.#confirmingUntil) return undefined
    const quoted = open.find((list) => list.related.has(quotedId(message) || Number.NaN))
    const chain = readChain(text)
    const copied = chain && open.find((list) => list.isCopiedIn(chain, message.sender))
    if (copied) {
      copied.applyCopy(chain, message)
      return copied
    }

    const candidates = quoted ? [quoted] : open.toSorted((a, b) => b.lastSpoken.index - a.lastSpoken.index)
    const readings = candidates.flatMap((list) => {
      const reply = this.#replyTo(list, message, text)
      return reply && list.accepts(reply, message) ? { list, reply } : []
    })
    const reading = readings.find(({ reply }) => reply.clarity === 'named') ?? readings[0]
    if (!reading) {
      const isMeant = (list: List) => list === quoted || this.#mayBeMeant(list, message, text)
      const isListed = (list: List) => list.entries.has(message.sender.userId)
      candidates.find((list) => mayBeReply(text, list.signUp, isListed(list)) && isMeant(list))?.doubt(message)
      return undefined
    }
    const { list, reply } = reading
    const isAimed = reply.clarity === 'named' || quoted
    if (!isAimed && pointsElsewhere(message, this.#selfId)) return undefined
    // After a withdrawal, +1 may be another, or may take the free place.
    const followsWithdrawal =
      reply.kind === 'join' && /^\+ ?1$/.test(tidy(text)) && this.#echoed(list, message)?.kind === 'withdraw'
    if (followsWithdrawal || !(isAimed || this.#isSurelyMeant(list, reply, message, text))) {
      if (followsWithdrawal || reply.kind !== 'join' || !list.entries.has(message.sender.userId)) list.doubt(message)
      return undefined
    }
    list.apply(reply, message)
    return list
  }

  /** What the message that this one quotes, or else follows, answered. */
  #echoed(list: List, message: Message): Reply | undefined {
    return list.related.get(quotedId(message) || this.#previousId)
  }

  #replyTo(list: List, message: Message, text: string): Reply | undefined {
    // 阿杰报名, from 阿杰, or his name with a phone or student number.
    const name = [message.sender.card, message.sender.nickname].find((each) => each && text.startsWith(each))
    const signed =
      name && text.length > name.length
        ? `我${text
            .slice(name.length)
            .trim()
            .replace(/^\d{8,}$/, '')}`
        : undefined
    const reply = readReply(text, list.signUp) ?? (signed ? readReply(signed, list.signUp) : undefined)
    if (reply?.kind !== 'second') return reply
    const echoed = this.#echoed(list, message)
    if (echoed?.kind === 'join') return { kind: 'join', clarity: 'bare' }
    return echoed?.kind === 'vote' || echoed?.kind === 'withdraw' ? { ...echoed, clarity: 'bare' } : undefined
  }

  #isNearby({ lastSpoken }: List, time: number): boolean {
    return this.#index - lastSpoken.index <= NEARBY_MESSAGES || time - lastSpoken.time <= NEARBY_TIME
  }

  #followsAside({ sender, time }: Message): boolean {
    const aside = this.#aside
    return aside !== undefined && aside.sender.userId !== sender.userId && +time - +aside.time <= NEARBY_TIME
  }

  /** For a reply that does not say what it answers. */
  #isSurelyMeant(list: List, { kind, clarity }: Reply, message: Message, text: string): boolean {
    if (kind === 'vote' && clarity === 'plain') return true
    if (+message.time < this.#rivalUntil) return false
    const isNearby = this.#isNearby(list, +message.time)
    if (clarity === 'plain') return isNearby || !this.#followsAside(message)
    // An option's letter or name agrees with nothing else, as 1 and +1 may.
    return isNearby && (!this.#followsAside(message) || (kind === 'vote' && /\p{L}/u.test(text)))
  }

  /** For a message that could not be read. One who is listed may call off days later, out of the blue. */
  #mayBeMeant(list: List, message: Message, text: string): boolean {
    if (ON_TOPIC.test(tidy(text)) || text.includes(list.signUp.title)) return true
    if (pointsElsewhere(message, this.#selfId)) return false
    const mayCallOff = list.signUp.options.length === 0 && list.entries.has(message.sender.userId)
    return this.#isNearby(list, +message.time) || (mayCallOff && !this.#followsAside(message))
  }
}
