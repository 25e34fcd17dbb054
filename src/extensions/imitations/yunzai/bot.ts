import { formatCq, type RawSegment, toSegments } from '../../../qq/segments.ts'
import { currentCall, request } from '../../custom/guest/calls.ts'
import { fileText, makeForwardMsg, toWire } from './messages.ts'

// The Yunzai bot object. Each method is a call of a built-in tool, which baibao checks as the caller's own.

type Fields = Record<string, unknown>
type Id = string | number
export type Place = { group_id?: Id; user_id?: Id }

const EVERY_ROW = 100_000
/** Actions that a built-in tool of the same name serves with the same parameters. The rest need `call_api`. */
const SERVED_ACTIONS =
  /^(get_(login_info|group_info|stranger_info|forward_msg)|send_like|(group|friend)_poke|set_msg_emoji_like|set_group_(ban|kick|whole_ban|card|admin|name|special_title))$/

export const builtin = <T = Fields>(name: string, args: object = {}) =>
  request<T>({ kind: 'tool', name, args, builtinOnly: true })

const rows = async (name: string, args: object = {}) =>
  (await builtin<{ items: Fields[] }>(name, { ...args, limit: EVERY_ROW })).items

const seconds = (time: unknown) => (typeof time === 'string' ? Date.parse(time) / 1000 : time)

function toMember(group_id: Id, member: Fields): Fields {
  const { role = 'member', join_time, last_sent_time } = member
  const times = { join_time: seconds(join_time), last_sent_time: seconds(last_sent_time) }
  return { ...member, ...times, role, group_id: Number(group_id) }
}

export const listGroups = () => rows('get_group_list')
export const listFriends = () => rows('get_friend_list')
export const getMember = async (group_id: Id, user_id: Id) =>
  toMember(group_id, await builtin('get_group_member_info', { group_id, user_id }))
export const listMembers = async (group_id: Id) =>
  (await rows('get_group_member_list', { group_id, fields: ['title', 'level', 'join_time', 'last_sent_time'] })).map(
    (member) => toMember(group_id, member),
  )

export const sendTo = (place: Place, message: unknown) =>
  builtin('send_raw_message', { ...place, segments: toWire(message) })

/** `cover` is what the card shows before it is opened. */
export function sendForward(place: Place, nodes: unknown, { prompt, summary, source }: Fields = {}) {
  const messages = makeForwardMsg(nodes).map(({ data: { content, ...author } }) => ({ ...author, message: content }))
  return builtin('send_forward_msg', { ...place, messages, prompt, summary, source })
}

/** As OneBot's `get_msg` shapes it. */
export async function getMessage(message_id: unknown) {
  const { segments, time, name, ...rest } = await builtin('get_msg', {
    message_id: message_id ?? '',
    include_raw: true,
  })
  const message: RawSegment[] = JSON.parse(String(segments))
  return {
    ...rest,
    ...{ time: seconds(time), message_type: rest.group_id ? 'group' : 'private' },
    ...{ sender: { user_id: rest.user_id, nickname: name }, message, raw_message: formatCq(message) },
  }
}

export function sendFile({ group_id, user_id }: Place, file: unknown, name?: string) {
  const place = group_id ? { group_id } : { user_id }
  return builtin(group_id ? 'upload_group_file' : 'upload_private_file', { ...place, file_url: fileText(file), name })
}

/** Oldest first, with the text where Yunzai's tools look for it. */
export async function readHistory(place: Place, before?: Id, count = 20) {
  const { messages } = await builtin<{ messages: Fields[] }>('get_chat_history', {
    ...place,
    count,
    before: before || undefined,
  })
  return messages.map(({ message_id, time, user_id, name, text }) => ({
    ...{ message_id, seq: message_id, time: seconds(time), user_id, sender: { user_id, nickname: name } },
    ...{ raw_message: text, message: [{ type: 'text', text }] },
  }))
}

const byId = (key: string, items: Fields[]) => new Map(items.map((item) => [Number(item[key]), item]))

const conversation = (place: Place) => ({
  ...place,
  makeForwardMsg,
  sendMsg: (message: unknown) => sendTo(place, message),
  recallMsg: (message_id: Id) => builtin('recall_message', { message_id }),
  getChatHistory: (before?: Id, count?: number) => readHistory(place, before, count),
})

export function pickMember(group_id: Id, user_id: Id) {
  const { facts } = currentCall() ?? {}
  const isCaller = facts?.chat?.id === Number(group_id) && facts.userId === Number(user_id)
  const { nickname, card } = facts?.message ?? {}
  const who = { group_id, user_id }
  return {
    ...who,
    /** Known without a request only for the caller. */
    info: isCaller ? { ...who, nickname, card, role: facts.groupRole } : undefined,
    is_owner: isCaller ? facts.groupRole === 'owner' : undefined,
    is_admin: isCaller ? facts.groupRole === 'owner' || facts.groupRole === 'admin' : undefined,
    getInfo: () => getMember(group_id, user_id),
    renew: () => getMember(group_id, user_id),
    mute: (duration = 1800) => builtin('mute_member', { ...who, duration }),
    kick: (_message?: string, reject_add?: boolean) => builtin('kick_member', { ...who, reject_add }),
    poke: () => builtin('poke_user', who),
    setCard: (card = '') => builtin('set_group_card', { ...who, card }),
    setTitle: (title = '') => builtin('set_group_special_title', { ...who, title }),
    setAdmin: (enable = true) => builtin('set_group_admin', { ...who, enable }),
  }
}

export function pickGroup(group_id: Id) {
  const member = (user_id: Id) => pickMember(group_id, user_id)
  return {
    // A missing id must be refused, not taken for the current chat.
    ...conversation({ group_id: group_id ?? '' }),
    pickMember: member,
    getInfo: () => builtin('get_group_info', { group_id }),
    getMemberMap: async () => byId('user_id', await listMembers(group_id)),
    muteMember: (user_id: Id, duration?: number) => member(user_id).mute(duration),
    kickMember: (user_id: Id, message?: string, block?: boolean) => member(user_id).kick(message, block),
    pokeMember: (user_id: Id) => member(user_id).poke(),
    setCard: (user_id: Id, card?: string) => member(user_id).setCard(card),
    setTitle: (user_id: Id, title?: string) => member(user_id).setTitle(title),
    setAdmin: (user_id: Id, enable?: boolean) => member(user_id).setAdmin(enable),
    muteAll: (enable = true) => builtin('set_group_whole_ban', { group_id, enable }),
    setName: (name: string) => builtin('set_group_name', { group_id, name }),
    // icqq takes a folder before the name; other adapters take the name alone.
    sendFile: (file: unknown, ...rest: string[]) => sendFile({ group_id }, file, rest.at(-1)),
  }
}

export const pickUser = (user_id: Id) => ({
  ...conversation({ user_id: user_id ?? '' }),
  sendFile: (file: unknown, name?: string) => sendFile({ user_id }, file, name),
  poke: () => builtin('poke_user', { user_id }),
  thumbUp: (times = 1) => builtin('send_like', { user_id, times }),
  getSimpleInfo: () => builtin('get_user_info', { user_id }),
})

export function callAction(action: string, params: Fields = {}): Promise<unknown> {
  const { group_id, user_id, message, message_type, auto_escape } = params as Place & Fields
  const [isSend, where, isForward] = /^send_(group_|private_)?(forward_)?msg$/.exec(action) ?? []
  if (isSend) {
    const isPrivate = where === 'private_' || message_type === 'private' || (!where && !group_id)
    const place = isPrivate ? { user_id: user_id ?? '' } : { group_id: group_id ?? '' }
    if (isForward) return sendForward(place, params.messages, params)
    return sendTo(place, typeof message === 'string' && !auto_escape ? toSegments(message) : message)
  }
  if (action === 'delete_msg') return builtin('recall_message', params)
  if (action === 'get_msg') return getMessage(params.message_id)
  if (action === 'get_group_member_info') return getMember(group_id ?? '', user_id ?? '')
  if (action === 'get_group_member_list') return listMembers(group_id ?? '')
  if (action === 'get_group_list') return listGroups()
  if (action === 'get_friend_list') return listFriends()
  return SERVED_ACTIONS.test(action) ? builtin(action, params) : builtin('call_api', { action, params })
}

/** Properties that are read without `await`. Each is fetched before the call, if the file mentions it at all. */
const READ_AHEAD: Record<string, [mention: RegExp, read: () => Promise<unknown>]> = {
  groups: [/\.gl\b/, () => listGroups().catch(async () => [await builtin('get_group_info')])],
  friends: [/\.fl\b/, listFriends],
  login: [/[bB]ot(\(\))?\??\.(nickname|uin|self_id)\b/, () => builtin('get_login_info')],
}
let mentioned: { source: string; keys: string[] } | undefined

export async function prefetch(source: string): Promise<void> {
  if (mentioned?.source !== source) {
    mentioned = { source, keys: Object.keys(READ_AHEAD).filter((key) => READ_AHEAD[key]?.[0].test(source)) }
  }
  const prefetched = currentCall()?.prefetched ?? {}
  for (const key of mentioned.keys) prefetched[key] = await READ_AHEAD[key]?.[1]().catch(() => undefined)
}

const fetched = <T>(key: string) => currentCall()?.prefetched[key] as T | undefined

export const bot = {
  get uin() {
    return currentCall()?.facts.selfId ?? fetched<Fields>('login')?.user_id
  },
  get self_id() {
    return bot.uin
  },
  get nickname() {
    return fetched<Fields>('login')?.nickname
  },
  get gl() {
    return byId('group_id', fetched('groups') ?? [])
  },
  get fl() {
    return byId('user_id', fetched('friends') ?? [])
  },
  pickGroup,
  pickMember,
  pickUser,
  pickFriend: pickUser,
  makeForwardMsg,
  sendApi: async (action: string, params?: Fields) => ({
    status: 'ok',
    retcode: 0,
    data: await callAction(action, params),
  }),
}
