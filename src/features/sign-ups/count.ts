import { MINUTE } from '../../core/time.ts'
import type { StoredMessage } from '../../history/tables.ts'
import { quotedId } from '../../history/transcript.ts'
import type { Message } from '../../qq/events.ts'
import { plainText } from '../../qq/segments.ts'
import { fold } from '../../retrieval/tokens.ts'
import { List, namesOf } from './list.ts'
import { QUESTION, readChain, readReply } from './replies.ts'
import type { SignUp } from './store.ts'

/** A bare reply counts while the sign-up was last spoken of within this many messages, or this lately. */
const NEARBY_MESSAGES = 8
const NEARBY_TIME = 3 * MINUTE
/** For how long a question about something else takes the replies that could be meant for it. */
const RIVAL_TIME = 2 * MINUTE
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
      if (!list.related.has(id)) list.related.set(id, [])
      this.#rivalUntil = 0
    }
    if (answered || named.length > 0) return
    if (isOurs && text.includes('确认')) this.#confirmingUntil = time + RIVAL_TIME
    else if (ASKS_THE_GROUP.test(text) && (QUESTION.test(fold(text)) || text.includes('1')) && !ON_TOPIC.test(text))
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

    const readings = (quoted ? [quoted] : open).flatMap((list) => {
      const reply = readReply(text, list.signUp)
      return reply && list.accepts(reply, message) ? { list, reply } : []
    })
    const [reading] = readings.sort(
      (a, b) =>
        Number(b.reply.clarity === 'named') - Number(a.reply.clarity === 'named') ||
        b.list.lastSpoken.index - a.list.lastSpoken.index,
    )
    if (!reading) return undefined
    const { list, reply } = reading
    if (reply.clarity !== 'named' && !quoted) {
      if (pointsElsewhere(message, this.#selfId)) return undefined
      const isNearby =
        this.#index - list.lastSpoken.index <= NEARBY_MESSAGES || time - list.lastSpoken.time <= NEARBY_TIME
      const isContested = time < this.#rivalUntil && (reply.clarity === 'bare' || reply.kind !== 'vote')
      if (isContested || (reply.clarity === 'bare' && !isNearby)) {
        if (reply.kind !== 'join' || !list.entries.has(message.sender.userId)) list.doubt(message)
        return undefined
      }
    }
    list.apply(reply, message)
    return list
  }
}
