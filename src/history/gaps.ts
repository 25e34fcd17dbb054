import PQueue from 'p-queue'
import { configuration } from '../core/config.ts'
import { logger } from '../core/log.ts'
import { untraced } from '../core/provenance.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { coreSettings } from '../core/settings.ts'
import { MINUTE, SECOND, timeInZone } from '../core/time.ts'
import { qqAccount } from '../qq/account.ts'
import { type Chat, chatKey, describeChat, isSameChat } from '../qq/chat.ts'
import type { Message } from '../qq/events.ts'
import { QQ } from '../qq/qq.ts'
import { history, type Period } from './history.ts'
import { outages } from './outages.ts'
import { eraseVanished } from './vanished.ts'
import { historyWriter } from './writer.ts'

const PAGE = 100
/** For one chat at a time. QQ distrusts an account that reads history without end. */
const MOST_FETCHED = 2000
const CHATS_AT_ONCE = 2
/** How far our clock may be from QQ's. */
const MARGIN = MINUTE
/** A reader waits this long for a fill, and is then told of the gap instead. */
const PATIENCE = 5 * SECOND
const NAMED_GAPS = 3
const MOST_PRIVATE_CHATS = 20

/** What was said while the account was not listening: fetched from QQ's history where that can be done, else named. */
export class Gaps {
  readonly #scope: Scope
  readonly #queue = new PQueue({ concurrency: CHATS_AT_ONCE })
  /** By chat, since the last outage. Each resolves to whether the fill came to an end. */
  readonly #fills = new Map<string, Promise<boolean>>()
  /** The chats whose fill has not begun. */
  readonly #queued = new Set<string>()
  readonly #closing = new AbortController()
  /** Absent in a process that stores nothing. */
  #isRecorded: ((chat: Chat) => boolean) | undefined
  #isListening = false
  /** The last message that was stored before the latest outage. */
  #lastRecordBefore = 0

  constructor(scope: Scope) {
    this.#scope = scope
  }

  /** For the process that records the account. It must come before the recording of messages. */
  watch(isRecorded: (chat: Chat) => boolean): void {
    const account = this.#scope.use(qqAccount)
    const { events } = account
    this.#isRecorded = isRecorded
    const interrupt = () => {
      this.#isListening = false
    }
    const subscriptions = [
      events.on('disconnected', interrupt),
      events.on('status', async ({ online }) => {
        if (!online) return interrupt()
        await account.selfId().catch(() => {})
        if (!this.#closing.signal.aborted) this.#resumeIfHearing()
      }),
      events.record('message', () => void this.#resume()),
      events.on('message', ({ chat }) => isRecorded(chat) && this.#start(chat)),
    ]
    this.#scope.onClose(() => {
      this.#closing.abort()
      for (const unsubscribe of subscriptions) unsubscribe()
    })
  }

  /** Stores what the chat has missed, as far as QQ has it. Call it before reading the store. Never throws. */
  async fill(chat: Chat, patience = PATIENCE): Promise<void> {
    if (!this.#isRecorded?.(chat) || !this.#resumeIfHearing()) return
    const filling = this.#start(chat)
    // After an outage every busy chat is in the queue, and only this one has someone waiting.
    if (this.#queued.has(chatKey(chat))) this.#queue.setPriority(chatKey(chat), 1)
    let timer: NodeJS.Timeout | undefined
    const isDone = await Promise.race([
      filling,
      new Promise((resolve) => (timer = setTimeout(resolve, patience, true))),
    ])
    clearTimeout(timer)
    if (!isDone && this.#fills.get(chatKey(chat)) === filling) this.#fills.delete(chatKey(chat))
  }

  /** Which of many chats a reader of them all should fill: the groups, and the private chats that spoke last. */
  worthFilling(chats: readonly Chat[]): Chat[] {
    const lastSpoke = (chat: Chat) => untraced(() => this.#scope.use(history).recent(chat, 1)[0]?.record ?? 0)
    const people = chats.filter(({ type }) => type === 'private').map((chat) => ({ chat, record: lastSpoke(chat) }))
    const latest = people.sort((a, b) => b.record - a.record).slice(0, MOST_PRIVATE_CHATS)
    return [...chats.filter(({ type }) => type === 'group'), ...latest.map(({ chat }) => chat)]
  }

  /** A sentence that names the times within the period for which the chat's messages may be missing, if any are. */
  describe(where: Chat | Chat[], { since, until }: Period = {}): string | undefined {
    const record = this.#scope.use(outages)
    const deafSince = !this.#isListening && record.hasEverListened ? record.lastHeard : undefined
    const all = [where].flat().flatMap((chat) => record.gapsIn(chat))
    // An outage is named once, for as long as it lasts in any of the chats.
    const longest = new Map(
      all.sort((a, b) => a.outage - b.outage || a.until - b.until).map((gap) => [gap.outage, gap]),
    )
    const found = [...longest.values(), ...(deafSince ? [{ since: deafSince, until: Date.now() }] : [])].filter(
      (gap) => (!since || gap.until > +since) && (!until || gap.since < +until),
    )
    if (found.length === 0) return undefined
    const { timezone } = this.#scope.use(configuration).read(coreSettings)
    const spans = found
      .slice(-NAMED_GAPS)
      .map((gap) => [gap.since, gap.until].map((time) => timeInZone(time, timezone)))
    const others = found.length > NAMED_GAPS ? ` 等 ${found.length} 段时间` : ' '
    return `记录有缺口：${spans.map((span) => span.join(' 到 ')).join('、')}${others}机器人不在线，那时的消息可能不全`
  }

  #resumeIfHearing(): boolean {
    const { online, hearsEvents, knownSelfId } = this.#scope.use(qqAccount)
    if (online && hearsEvents && knownSelfId) this.#resume()
    return this.#isListening
  }

  #resume(): void {
    if (this.#isListening) return
    this.#isListening = true
    this.#fills.clear()
    this.#lastRecordBefore = this.#scope.use(history).lastRecord
    this.#scope.use(outages).resume()
  }

  #start(chat: Chat): Promise<boolean> {
    const id = chatKey(chat)
    const started = this.#fills.get(id)
    if (started) return started
    const fill = () => {
      this.#queued.delete(id)
      return untraced(() => this.#fill(chat))
    }
    this.#queued.add(id)
    const filling = this.#queue.add(fill, { id }).catch((error: unknown) => {
      if (!this.#closing.signal.aborted) this.#scope.use(logger).debug(`没能补上${describeChat(chat)}的记录`, error)
      return false
    })
    this.#fills.set(id, filling)
    return filling
  }

  async #fill(chat: Chat): Promise<boolean> {
    const scope = this.#scope
    const { signal } = this.#closing
    signal.throwIfAborted()
    const open = this.#isRecorded?.(chat)
      ? scope
          .use(outages)
          .gapsIn(chat)
          .filter(({ isFinal }) => !isFinal)
      : []
    const qq = new QQ(scope.use(qqAccount), signal)
    if (open.length === 0 || !(await qq.has('fetchHistory'))) return true
    const since = open.reduce((earliest, gap) => Math.min(earliest, gap.since), Date.now()) - MARGIN
    // Read first: another outage during the fetch would extend it over messages that are newer than the listing.
    const upToRecord = this.#lastRecordBefore
    const { messages, isExhausted, hasFailed } = await fetchBackTo(qq, chat, since)
    signal.throwIfAborted()

    const store = scope.use(history)
    const reached = +(messages[0]?.time ?? Date.now())
    const isStored = ({ id }: Message) => isSameChat(store.find(id, chat)?.chat, chat)
    // A history that ends before it meets ours is one that the implementation has lost, as after its own restart.
    const isWhole =
      reached < since ||
      messages.some((message) => +message.time <= since + MARGIN && isStored(message)) ||
      (isExhausted &&
        store.search(chat, { until: new Date(Math.min(reached, since + MARGIN + 1)), limit: 1 }).length === 0)
    const missed = messages.filter(
      (message) => +message.time >= since && !isStored(message) && !store.isRecalled(chat, message.id),
    )
    const selfId = await qq.selfId()
    for (const message of missed)
      scope.use(historyWriter).add({ ...message, type: 'message', selfId, chat, isTemporary: false })
    if (isWhole || !hasFailed) scope.use(outages).markFilled(chat, open, isWhole ? 0 : reached)
    await eraseVanished(scope, qq, chat, { messages, isWhole: isExhausted, upToRecord })
    return isWhole || !hasFailed
  }
}

async function fetchBackTo(qq: QQ, chat: Chat, since: number) {
  let messages: Message[] = []
  for (;;) {
    const page = await qq.api.fetchHistory(chat, { count: PAGE, before: messages[0] })
    messages = [...page.messages, ...messages]
    const isShort = page.messages.length < PAGE
    if (isShort || messages.length >= MOST_FETCHED || Number(messages[0]?.time) < since)
      return { messages, isExhausted: isShort && !page.failure, hasFailed: page.failure !== undefined }
  }
}

export const gaps = accountService('history gaps', (scope) => new Gaps(scope))
