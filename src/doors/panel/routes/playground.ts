import * as z from 'zod'
import { qqNumber } from '../../../core/settings.ts'
import { detailOf, findTurns, requestOf, runningTurns } from '../../../features/turns/reading.ts'
import { type Chat, groupChat, isSameChat, privateChat } from '../../../qq/chat.ts'
import { describeSegments } from '../../../qq/describe.ts'
import { type RawSegment, textSegment } from '../../../qq/segments.ts'
import type { Happening } from '../../../qq/simulator/happenings.ts'
import type { Message } from '../../../qq/simulator/messages.ts'
import { PLAYED_PROTOCOLS } from '../../../qq/simulator/simulator.ts'
import type { World } from '../../../qq/simulator/world.ts'
import { imageResponse } from '../../../runtime/panel/images.ts'
import { found } from '../../../runtime/panel/route.ts'
import { playground, type Scene } from '../playground.ts'
import { recordingOf } from '../replay.ts'
import { route } from '../route.ts'

const SHOWN_MESSAGES = 100
const SHOWN_TURNS = 30

const chatFields = { type: z.enum(['group', 'private']), id: qqNumber }

function nameIn(world: World, chat: Chat, userId: number): string {
  const card = chat.type === 'group' ? world.member(chat.id, userId)?.card : undefined
  return card || (world.people.get(userId)?.nickname ?? String(userId))
}

function showMessage(world: World, { id, chat, userId, time, segments, recalled, seat }: Message) {
  const nameOf = (person: number) => nameIn(world, chat, person)
  const spelt = (segment: RawSegment) =>
    segment.type === 'at' && Number(segment.data.qq) ? textSegment(`@${nameOf(Number(segment.data.qq))}`) : segment
  const words = (some: RawSegment[]) => describeSegments(some.map(spelt), { brief: true })
  const ofType = (wanted: string) => segments.filter(({ type }) => type === wanted)
  const quoted = world.messages.get(Number(ofType('reply')[0]?.data.id))
  const forwarded = ofType('forward').flatMap(({ data }) => world.messages.forwards.get(String(data.id)) ?? [])
  return {
    key: `message ${id}`,
    time,
    notice: recalled ? `${nameOf(userId)} 的一条消息被撤回了` : undefined,
    message: {
      userId,
      name: nameOf(userId),
      rank: seat?.role,
      text: words(segments.filter(({ type }) => !['reply', 'image', 'forward'].includes(type))),
      quote: quoted && `${nameOf(quoted.userId)}：${words(quoted.segments)}`,
      images: ofType('image').map(({ data }) => String(data.file)),
      forwarded: forwarded.map((item) => words(item.segments)),
    },
  }
}

function chatOf(happening: Happening): Chat | undefined {
  if ('message' in happening) return happening.message.chat
  if ('groupId' in happening && happening.groupId) return groupChat(happening.groupId)
  return happening.kind === 'poke' ? privateChat(happening.targetId) : undefined
}

function describeNotice(world: World, chat: Chat, notice: Happening): string | undefined {
  if (notice.kind === 'whole mute') return `全体成员 被${notice.muted ? '' : '解除'}禁言`
  if (!('userId' in notice)) return undefined
  const who = nameIn(world, chat, notice.userId)
  if (notice.kind === 'leave') return `${who} 被移出了群聊`
  if (notice.kind === 'admin') return `${who} ${notice.admin ? '成为了' : '不再是'}管理员`
  if (notice.kind === 'reaction') return `${who} 回应了一个表情`
  if (notice.kind === 'poke') return `${who} 戳了戳 ${nameIn(world, chat, notice.targetId)}`
  if (notice.kind !== 'mute') return undefined
  const { seconds } = notice
  return seconds === 0
    ? `${who} 被解除禁言`
    : `${who} 被禁言 ${seconds % 60 ? `${seconds} 秒` : `${seconds / 60} 分钟`}`
}

function showScene({ stage: { simulator, account }, replayed, happenings, staging }: Scene, chat: Chat) {
  const { world, selfId } = simulator
  const inWorld = (shownId: number) =>
    [...world.people.keys()].find((id) => simulator.shownId(id) === shownId) ?? shownId
  const messages = world.messages.inChat(chat).filter(({ backlog }) => !backlog)
  const notices = happenings.flatMap((event, index) => {
    const notice = isSameChat(chatOf(event), chat) && describeNotice(world, chat, event)
    return notice ? { key: `notice ${index}`, time: event.at, notice, message: undefined } : []
  })
  const lines = [...messages.slice(-SHOWN_MESSAGES).map((message) => showMessage(world, message)), ...notices]
  const filter = { chat: { ...chat, id: simulator.shownId(chat.id) } }
  const turns = [...runningTurns(account, filter), ...findTurns(account, filter, 0, SHOWN_TURNS)]
  return {
    selfId,
    ...staging,
    title: chat.type === 'group' ? world.group(chat.id)?.name : world.self.nickname,
    lines: lines.sort((a, b) => a.time - b.time),
    replayed,
    turns: turns.map((row) => ({ ...row, name: row.user_id ? nameIn(world, chat, inWorld(row.user_id)) : null })),
  }
}

export const playgroundRoutes = {
  'GET /playground': route(chatFields, async (chat, { root, host }) =>
    showScene(await root.use(playground).scene(host), chat),
  ),

  'POST /playground/say': route(
    { chat: z.object(chatFields), userId: qqNumber, text: z.string().min(1).max(4000), mentionsBot: z.boolean() },
    async ({ chat, userId, text, mentionsBot }, { root, host }) =>
      (await root.use(playground).scene(host)).say(chat, userId, text, mentionsBot),
  ),

  'POST /playground/restart': route(
    { protocol: z.enum(PLAYED_PROTOCOLS).optional(), likeGroup: qqNumber.optional() },
    async (staging, { root, host }) => {
      await root.use(playground).restart(host, staging)
    },
  ),

  'POST /playground/replay': route({ id: z.string() }, ({ id }, { root, host }) =>
    root.use(playground).replay(host, recordingOf(host.accounts.active, id)),
  ),

  'GET /playground/detail': route(
    { id: z.string() },
    ({ id }, { root }) => detailOf(root.use(playground).account, id) ?? null,
  ),

  'GET /playground/request': route(
    { id: z.string(), index: z.int().min(0) },
    ({ id, index }, { root }) => requestOf(root.use(playground).account, id, index) ?? null,
  ),

  'GET /playground/image': route({ name: z.string() }, async ({ name }, { root, host }) => {
    const { world } = (await root.use(playground).scene(host)).stage.simulator
    return imageResponse(found(world.media.get(name)?.bytes, '这张图片'))
  }),
}
