import QuickLRU from 'quick-lru'
import { Failure } from '../../core/failure.ts'
import { isOpenId } from '../../core/open-id.ts'
import { SECOND } from '../../core/time.ts'
import { StorageFailure } from '../../store/database.ts'
import { type Chat, groupChat, privateChat } from '../chat.ts'
import type { MessageEvent, NoticeDetails, QQEvent, Sender } from '../events.ts'
import { atSegment, replySegment, type Segment, textSegment } from '../segments.ts'
import { asDate, asFields, asRole, asRows, asText, type Fields } from '../values.ts'
import type { Bot } from './bot.ts'
import { MESSAGE_TYPE, type Reading, readContent } from './content.ts'
import { FRIENDS, openIdIn } from './directory.ts'
import { readJoinRequest } from './join-requests.ts'
import { Quotes } from './quotes.ts'
import type { Replies } from './replies.ts'
import { officialTables } from './tables.ts'

const MESSAGE_EVENTS = ['GROUP_AT_MESSAGE_CREATE', 'GROUP_MESSAGE_CREATE', 'C2C_MESSAGE_CREATE']
/** Bounds the memory that a full disk can cost. */
const MOST_WAITING = 20_000

/** From RFC 3339 or Unix seconds. */
const timeOf = (value: unknown): Date => asDate(value) ?? new Date(Date.parse(asText(value)) || Date.now())

/** Turns Tencent's frames into events, drops those that came before, and learns from them who is who. */
export class Inbox {
  readonly #bot: Bot
  readonly #replies: Replies
  readonly #quotes: Quotes
  #waiting: Fields[] = []
  /** The replies that the frames being read allow. They count once those are stored. */
  readonly #allowed: Parameters<Replies['allow']>[] = []
  #isFailing = false
  readonly #eventIds = new QuickLRU<string, true>({ maxSize: 2000 })
  /** Messages that showed no mention of the bot. A copy under the mention event's name would prove them wrong. */
  readonly #unaddressed = new QuickLRU<number, true>({ maxSize: 500 })

  constructor(bot: Bot, replies: Replies) {
    this.#bot = bot
    this.#replies = replies
    this.#quotes = new Quotes(bot)
  }

  take(frame: Fields): void {
    // Before the socket is read again, so that history stores it as soon as on the other protocols.
    if (this.#waiting.length < MOST_WAITING && this.#waiting.push(frame) === 1) queueMicrotask(() => this.drain())
  }

  /** Frames that came together share a transaction, which is most of the cost of each. */
  drain(): void {
    if (this.#waiting.length === 0) return
    const { account, directory, ledger } = this.#bot
    const frames = this.#waiting.splice(0)
    const read = (frame: Fields) => {
      try {
        return this.#read(frame) ?? []
      } catch (error) {
        if (!(error instanceof Failure && error.kind === 'denied')) throw error
        account.log.warn(error.message)
        return []
      }
    }
    try {
      const events = account.scope.use(officialTables).transaction(() => frames.flatMap(read))
      this.#isFailing = false
      for (const allowed of this.#allowed.splice(0)) this.#replies.allow(...allowed)
      for (const event of events) account.receive(event)
    } catch (error) {
      directory.forgetWrites()
      ledger.forgetWrites()
      this.#quotes.forget()
      this.#allowed.length = 0
      if (error instanceof StorageFailure) this.#keep(frames, error)
      else account.log.error(`没能处理 QQ 的 ${frames.length} 个事件`, error)
    }
  }

  /** A message has no id until it is stored, so on a full disk the frames wait. */
  #keep(frames: Fields[], failure: StorageFailure): void {
    if (!this.#isFailing) this.#bot.account.log.error('QQ 的事件没能写入，先留在内存里', failure)
    this.#isFailing = true
    for (const { id } of frames) this.#eventIds.delete(asText(id))
    this.#waiting = frames.concat(this.#waiting)
    setTimeout(() => this.drain(), SECOND).unref()
  }

  #allow(...allowed: Parameters<Replies['allow']>): void {
    this.#allowed.push(allowed)
  }

  #read(frame: Fields): QQEvent | undefined {
    const [name, body, eventId] = [asText(frame.t), asFields(frame.d), asText(frame.id)]
    if (name === 'READY') this.#bot.introduce(asFields(body.user))
    if (MESSAGE_EVENTS.includes(name)) return this.#message(name, body)
    if (eventId && this.#eventIds.has(eventId)) return undefined
    this.#eventIds.set(eventId, true)
    if (name === 'INTERACTION_CREATE') return this.#press(body, eventId)
    if (name !== 'GROUP_JOIN_REQUEST') return this.#notice(name, body, eventId)
    const request = body.auto_approved ? undefined : readJoinRequest(this.#bot, body)
    return request && { ...request, type: 'request', selfId: this.#bot.selfId, time: timeOf(body.apply_at) }
  }

  #message(name: string, body: Fields): MessageEvent | undefined {
    const { directory, ledger, selfId } = this.#bot
    const author = asFields(body.author)
    const [wireId, authorId] = [asText(body.id), openIdIn(author)]
    const isPrivate = name === 'C2C_MESSAGE_CREATE'
    const place = isPrivate ? asText(author.user_openid) || authorId : asText(body.group_openid ?? body.group_id)
    if (!wireId || !authorId || !place || this.#bot.isSelf(authorId)) return undefined
    const chat = (isPrivate ? privateChat : groupChat)(directory.idOf(place))
    const indexes = indexesIn(body)
    const isMention = name === 'GROUP_AT_MESSAGE_CREATE'
    const names = { wireId, index: indexes.own }
    const earlier = ledger.findLatest(chat, names)
    if (earlier && !(isMention && this.#unaddressed.delete(earlier))) return undefined

    const time = timeOf(body.timestamp)
    const sender = this.#sender(chat, isPrivate ? chat.id : directory.idOf(authorId), author, time)
    const { reading, isForBot } = this.#reading(chat, asRows(body.mentions))
    const isQuote = indexes.quoted !== undefined || Number(body.message_type) === MESSAGE_TYPE.quote
    const segments = readContent(isQuote ? { ...body, msg_elements: [] } : body, reading)
    const isAddressed = isMention || isForBot
    if (isAddressed && !segments.some(({ type, data }) => type === 'at' && Number(data.qq) === selfId))
      segments.unshift(atSegment(selfId), textSegment(' '))
    const quoted = isQuote && this.#quotes.idOfQuoted({ chat, time, body }, indexes.quoted, reading)
    if (quoted) segments.unshift(replySegment(quoted))
    if (segments.length === 0) return undefined

    const id = earlier ?? ledger.enter(chat, names)
    this.#quotes.notePictures(id, chat, body, indexes.own)
    if (!isAddressed && !isPrivate) this.#unaddressed.set(id, true)
    if (!earlier) this.#allow(chat, { msg_id: wireId }, { id, senderId: sender.userId })
    return { type: 'message', selfId, id, sequence: 0, chat, time, sender, segments, isTemporary: false }
  }

  #sender(chat: Chat, userId: number, author: Fields, time: Date): Sender {
    const { directory } = this.#bot
    const [isGroup, isRobot, nickname] = [chat.type === 'group', author.bot === true, asText(author.username)]
    const role = isGroup ? asRole(author.member_role) : 'member'
    directory.see(isGroup ? chat.id : FRIENDS, userId, { nickname, role, isRobot, spokeAt: +time })
    return { userId, nickname: nickname || directory.nameOf(userId), card: '', role, ...(isRobot && { isRobot }) }
  }

  #reading(chat: Chat, mentions: Fields[]): { reading: Reading; isForBot: boolean } {
    const bot = this.#bot
    const named = new Map<string, Segment>()
    let isForBot = false
    for (const mention of mentions) {
      const [openId, nickname] = [openIdIn(mention), asText(mention.username)]
      if (mention.scope === 'all' || openId === 'all') continue
      const looksLikeBot = mention.bot === true && nickname !== '' && nickname === bot.name
      let segment = atSegment(bot.selfId)
      if (mention.is_you === true || bot.isSelf(openId) || (mention.is_you === undefined && looksLikeBot)) {
        isForBot = true
        if (mention.is_you === true && openId) bot.ownIds.add(openId)
      } else if (openId) {
        const userId = bot.directory.idOf(openId)
        const role = mention.member_role ? asRole(mention.member_role) : undefined
        if (chat.type === 'group') bot.directory.see(chat.id, userId, { nickname, role, isRobot: mention.bot === true })
        segment = { type: 'at', data: { qq: String(userId), name: nickname || undefined } }
      }
      named.set(openId, segment).set(asText(mention.id), segment)
    }
    const unlisted = (openId: string) => (isOpenId(openId) ? atSegment(bot.directory.idOf(openId)) : undefined)
    const mentioned = (openId: string) =>
      named.get(openId) ?? (bot.isSelf(openId) ? atSegment(bot.selfId) : unlisted(openId))
    return { reading: { mentioned, link: (url) => bot.link(url) }, isForBot }
  }

  /** A press counts as its button's words, said in reply to the message that the button is under. */
  #press(body: Fields, eventId: string): MessageEvent | undefined {
    const { directory, ledger, buttons, client, account, selfId } = this.#bot
    const wireId = asText(body.id)
    const [group, presser] = [asText(body.group_openid), asText(body.group_member_openid) || asText(body.user_openid)]
    if (!wireId || !presser) return undefined
    client
      .call('PUT', `/interactions/${encodeURIComponent(wireId)}`, { code: 0 })
      .catch((error: unknown) => account.log.debug('没能应答按钮', error))

    const userId = directory.idOf(presser)
    const chat = group ? groupChat(directory.idOf(group)) : privateChat(userId)
    const { button_data, button_id } = asFields(asFields(body.data).resolved)
    const pressed = buttons.press(asText(button_data) || asText(button_id), chat, userId)
    if (!pressed) return undefined
    const id = ledger.newId()
    if (eventId) this.#allow(chat, { event_id: eventId }, { id, senderId: userId })
    const { nickname = '', role = 'member' } = (group && directory.member(chat.id, userId)) || {}
    const segments = [...(pressed.under ? [replySegment(pressed.under)] : []), textSegment(pressed.words)]
    const time = new Date(Math.max(Date.now(), +timeOf(body.timestamp)))
    const sender = { userId, nickname, card: '', role }
    return { type: 'message', selfId, id, sequence: 0, chat, time, sender, segments, isTemporary: false }
  }

  #notice(name: string, body: Fields, eventId: string): QQEvent | undefined {
    const { directory, selfId } = this.#bot
    const idOf = (openId: unknown) => (asText(openId) ? directory.idOf(asText(openId)) : 0)
    const chat = body.group_openid ? groupChat(idOf(body.group_openid)) : privateChat(idOf(body.openid))
    if (!chat.id) return undefined
    const [operatorId, memberId] = [idOf(body.op_member_openid), idOf(body.member_openid)]
    const notice = (details: NoticeDetails, userId: number): QQEvent => {
      return { ...details, type: 'notice', selfId, chat, userId, operatorId, time: timeOf(body.timestamp) }
    }
    if (eventId && /_ADD_ROBOT|FRIEND_ADD|_MSG_RECEIVE/.test(name)) this.#allow(chat, { event_id: eventId })
    switch (name) {
      case 'GROUP_ADD_ROBOT':
        if (operatorId) directory.see(chat.id, operatorId, {})
        return notice({ kind: 'join' }, selfId)
      case 'GROUP_DEL_ROBOT':
        directory.forgetGroup(chat.id)
        return notice({ kind: 'leave', isKicked: true }, selfId)
      case 'GROUP_MEMBER_ADD':
        directory.see(chat.id, memberId, { role: 'member', joinedAt: +timeOf(body.timestamp) })
        return notice({ kind: 'join' }, memberId)
      case 'GROUP_MEMBER_REMOVE':
        directory.see(chat.id, memberId, { role: 'absent' })
        return notice({ kind: 'leave', isKicked: false }, memberId)
      case 'FRIEND_ADD':
      case 'FRIEND_DEL':
        directory.see(FRIENDS, chat.id, { role: name === 'FRIEND_ADD' ? 'member' : 'absent' })
        return notice({ kind: name === 'FRIEND_ADD' ? 'new friend' : 'other' }, chat.id)
      case 'GROUP_MSG_RECEIVE':
      case 'C2C_MSG_RECEIVE':
        this.#replies.noteSwitch(chat, true)
        return notice({ kind: 'other' }, 0)
      case 'GROUP_MSG_REJECT':
      case 'C2C_MSG_REJECT':
        this.#replies.noteSwitch(chat, false)
    }
    return undefined
  }
}

/** The message's own index, and that of the one it quotes. The list also holds a credential, which is left there. */
function indexesIn({ message_scene }: Fields): { own: string | undefined; quoted: string | undefined } {
  const { ext } = asFields(message_scene)
  const entries = Array.isArray(ext) ? ext.map(asText) : []
  const valueFor = (key: string) => entries.find((entry) => entry.startsWith(key))?.slice(key.length) || undefined
  return { own: valueFor('msg_idx='), quoted: valueFor('ref_msg_idx=') }
}
