import { Failure } from '../../core/failure.ts'
import { Provenance } from '../../core/provenance.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time.ts'
import type { Cancellation, OperationsOn } from '../backend.ts'
import { type Chat, groupChat } from '../chat.ts'
import { linkOnly } from '../operations/media.ts'
import type { Group } from '../operations/members.ts'
import type { MutedMember } from '../operations/moderation.ts'
import type { SendNow } from '../outbox/outbox.ts'
import { noSuchMember, Refusal } from '../refusal.ts'
import type { Member } from '../roster.ts'
import { asFields, asNumber, asRole, asRows, asText, type Fields } from '../values.ts'
import type { Bot } from './bot.ts'
import { TENCENT } from './capabilities.ts'
import { FRIENDS, plainMember } from './directory.ts'
import { answerJoinRequest, listJoinRequests } from './join-requests.ts'
import { type Parcel, pack } from './parcel.ts'
import type { Replies } from './replies.ts'
import { takeContent, upload } from './uploads.ts'

/** One caller's use of a bot. */
export interface Use {
  bot: Bot
  replies: Replies
  cancellation: Cancellation | undefined
}

/** QQ's 30 days, less a margin for a clock that is ahead. */
const LONGEST_MUTE = 30 * DAY - MINUTE
/** QQ allows 30 calls a minute for a group's name. */
const MOST_NAMED_GROUPS = 20

const inGroup = ({ bot, cancellation }: Use, groupId: number, method: string, endpoint: string, body?: object) =>
  bot.client.call(method, `${bot.directory.pathOf(groupChat(groupId))}/${endpoint}`, body, { cancellation })

/** For endpoints that QQ opens to some bots only. */
function ifAllowed(error: unknown): undefined {
  if (error instanceof Refusal && error.kind !== 'auth' && error.class !== 'missing') return undefined
  throw error
}

async function getLogin({ bot, cancellation }: Use) {
  // The name is optional, but a bot that gets no token is not connected.
  await bot.client.authorization()
  bot.introduce((await bot.client.call('GET', '/users/@me', undefined, { cancellation }).catch(ifAllowed)) ?? {})
  return { user_id: bot.selfId, nickname: bot.name }
}

async function getGroup(use: Use, groupId: number): Promise<Group> {
  const info = await inGroup(use, groupId, 'GET', 'info').catch(ifAllowed)
  const member_count = asNumber(info?.group_member_num)
  return { group_id: groupId, group_name: asText(info?.group_name), member_count, max_member_count: 0 }
}

async function findMember(use: Use, groupId: number, userId: number): Promise<Member | undefined> {
  const { bot } = use
  if (userId !== bot.selfId) return bot.directory.member(groupId, userId)
  const state = await inGroup(use, groupId, 'GET', 'bot_state').catch(ifAllowed)
  if (!state?.member_role) throw new Refusal('unsupported', 'QQ 没有告知机器人在群里的身份', { class: 'unsupported' })
  if (state.member_openid) bot.ownIds.add(asText(state.member_openid))
  return { ...plainMember(userId), nickname: bot.name, role: asRole(state.member_role), isRobot: true }
}

async function listMuted(use: Use, groupId: number): Promise<MutedMember[]> {
  const { directory } = use.bot
  const { members } = await inGroup(use, groupId, 'GET', 'restrict_chat_setting')
  return asRows(members).flatMap((row: Fields) => {
    const [user_id, until] = [directory.idOf(asText(row.member_openid)), new Date(asText(row.mute_expire_at))]
    return +until > Date.now() ? { user_id, name: asText(row.username) || directory.nameOf(user_id), until } : []
  })
}

async function muteEndOf(use: Use, groupId: number, userId: number): Promise<number | undefined> {
  const muted = await listMuted(use, groupId).catch(ifAllowed)
  return muted && Number(muted.find(({ user_id }) => user_id === userId)?.until ?? 0)
}

async function mute(use: Use, groupId: number, userId: number, seconds: number): Promise<void> {
  const member_openid = use.bot.directory.openIdOf(userId)
  const end = new Date(Date.now() + Math.min(seconds * SECOND, LONGEST_MUTE) + 8 * HOUR)
  const mute_expire_at = `${end.toISOString().slice(0, 19)}+08:00`
  // QQ does not say whether `add` replaces a mute that is running.
  const op = seconds <= 0 ? 'del' : (await muteEndOf(use, groupId, userId)) ? 'update' : 'add'
  const members = [{ op, member_openid, mute_expire_at: seconds > 0 ? mute_expire_at : '' }]
  await inGroup(use, groupId, 'POST', 'restrict_chat_setting', { members })
}

async function prepare({ bot, replies, cancellation }: Use, chat: Chat, parcels: Parcel[]): Promise<SendNow> {
  bot.directory.pathOf(chat)
  for (const { attachment } of parcels)
    if (attachment) attachment.info = await upload(bot, chat, attachment, cancellation)
  // Noted now, since the queue sends in the midst of other people's work.
  const madeFrom = Provenance.current?.basis
  return (...sending) => {
    cancellation?.throwIfAborted()
    return replies.send(
      chat,
      parcels.map((parcel) => ({ ...parcel, madeFrom })),
      ...sending,
    )
  }
}

const noSuchMessage = (id: number) =>
  new Refusal('onebot', `目标不存在：机器人没有收到过消息 ${id}`, { class: 'missing' })

export const OPERATIONS: OperationsOn<Use> = {
  getLogin,
  getStatus: (use) => getLogin(use).then(() => ({ online: true, good: true })),
  getVersion: async () => ({
    app_name: TENCENT.label,
    app_version: TENCENT.version,
    protocol_version: TENCENT.version,
  }),

  getGroup,
  listGroups: (use, _freshness, wanted) =>
    Promise.all(
      use.bot.directory
        .groups()
        .filter((id) => wanted?.includes(id) ?? true)
        .map(async (group_id, index) => {
          const named = index < MOST_NAMED_GROUPS && (await getGroup(use, group_id).catch(() => undefined))
          return named || { group_id, group_name: '', member_count: 0, max_member_count: 0 }
        }),
    ),
  listMembers: async ({ bot }, groupId) => bot.directory.members(groupId),
  findMember,
  async getMember(use, groupId, userId) {
    const member = await findMember(use, groupId, userId)
    if (!member) throw noSuchMember(groupId, userId)
    return member
  },
  listFriends: async ({ bot: { directory } }) =>
    directory
      .members(FRIENDS)
      .map(({ userId }) => ({ user_id: userId, nickname: directory.nameOf(userId), remark: '' })),

  getProfile: async ({ bot }, user_id) => {
    const nickname = bot.directory.nameOf(user_id)
    return { user_id, nickname, sex: '', age: undefined, level: undefined, signature: '', registered: undefined }
  },

  prepareMessage: async (use, chat, segments) => prepare(use, chat, pack(segments, chat)),
  takeContent: (_use, payload) => takeContent(payload),
  async uploadFile(use, chat, { file, name, folderId }, answers, dispatch) {
    if (folderId && folderId !== '/') throw new Failure('unsupported', 'QQ 官方机器人不能把文件放进群文件夹')
    await (await prepare(use, chat, [{ pieces: [], attachment: { kind: 'file', file, name } }]))(answers, dispatch)
    return ''
  },
  /** QQ renews no link, so the message's own is the only one. */
  freshCopy: async (_use, { segment }) => linkOnly(asText(asFields(segment.data).url)),
  async getMessage({ bot }, messageId) {
    const message = bot.ledger.quoted.get(messageId)
    if (!message) throw noSuchMessage(messageId)
    return { ...message, isRecalled: false }
  },
  /** QQ keeps none for a bot, so the store's is all there is. */
  fetchHistory: async () => ({ messages: [] }),
  async recallMessage({ bot, cancellation }, messageId) {
    const message = bot.ledger.locate(messageId)
    if (!message) throw noSuchMessage(messageId)
    const path = `${bot.directory.pathOf(message.chat)}/messages/${encodeURIComponent(message.wireId)}`
    await bot.client.call('DELETE', path, undefined, { cancellation })
  },

  mute,
  listMuted,
  muteEndOf,
  listGroupRequests: ({ bot, cancellation }) => listJoinRequests(bot, { cancellation }),
  answerGroupRequest: ({ bot, cancellation }, flag, answer) => answerJoinRequest(bot, flag, answer, { cancellation }),
}
