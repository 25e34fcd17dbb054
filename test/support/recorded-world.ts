import { groupChat, privateChat } from '../../src/qq/chat.ts'
import type { RawSegment } from '../../src/qq/segments.ts'
import { atSegment, replySegment, textSegment } from '../../src/qq/segments.ts'
import type { OneBotPlayer } from '../../src/qq/simulator/onebot/player.ts'
import type { Speech } from '../../src/qq/simulator/speech.ts'
import type { Json, JsonObject } from './json.ts'
import { present } from './present.ts'

export const G = 300001
const text = (words: string) => [textSegment(words)]
const segment = (type: string, data: JsonObject) => [{ type, data }]
const face = { type: 'face', data: { id: '14' } }

/** What happened on QQ to cause each recorded event. */
export function causes(sim: OneBotPlayer, { event, name }: Json, idOf: (name: string) => number) {
  const says = (userId: number, message: Speech['message']) =>
    sim.say({ groupId: G, userId, message, messageId: event.message_id })
  const whispers = (userId: number, message: Speech['message']) =>
    sim.say({ userId, message, messageId: event.message_id })
  const [first] = Array.isArray(event.message) ? event.message : []
  const media = () => says(20003, segment(first.type, { file: first.data.file, url: first.data.url }))
  const file = () =>
    says(
      20003,
      segment('file', { file: '说明.txt', file_id: '/invented-file-1', url: 'https://files.example.invalid/1' }),
    )
  const forward = () => says(20003, segment('forward', { id: addForward(sim, first.data.id) }))
  const seat = (userId: number, groupId = G) => ({ groupId, userId, operatorId: 20002 })
  const reaction = { messageId: event.message_id, userId: 20004, emojiId: '76' }
  const { cause } = sim
  const causeOf: Record<string, () => unknown> = {
    'group.text': () => says(20003, '大家好 [x] a&b, c'),
    'group.at': () => says(20003, [atSegment(10001), ...text(' 在吗')]),
    'group.at_all': () => says(20002, [atSegment('all'), ...text(' 开会')]),
    'group.reply': () => says(20004, [replySegment(idOf('event.group.text')), ...text('收到')]),
    'group.reply_to_unavailable': () => says(20004, [replySegment(-933021658), ...text('很久以前那条')]),
    'group.image': media,
    'group.record': media,
    'group.face': () => says(20003, [face]),
    'group.mface': () => says(20003, segment('mface', { ...first.data, file: undefined, url: undefined })),
    'group.forward': forward,
    'group.forward_again_0': forward,
    'group.json': () => says(20003, [first]),
    'group.file': file,
    'group.file.group_upload': () =>
      sim.say({
        groupId: G,
        userId: 20003,
        messageId: idOf('event.group.file.message'),
        message: segment('file', { file: '说明.txt', file_id: '/invented-file-1' }),
      }),
    'group.file.message': () => {},
    'private.friend': () => whispers(20003, '你好'),
    'private.temp_session': () => whispers(20004, '临时会话'),
    'group.text_later_recalled': () => says(20004, '说错了'),
    'notice.group_recall': () => cause.recall({ messageId: event.message_id, operatorId: 20002 }),
    'notice.friend_recall': () => sim.recall(event.message_id),
    'notice.ban': () => cause.mute({ ...seat(20004), seconds: 600 }),
    'notice.lift_ban': () => cause.mute({ ...seat(20004), seconds: 0 }),
    'notice.whole_ban': () => cause.muteAll({ groupId: G, operatorId: 20002, muted: true }),
    'notice.whole_lift_ban': () => cause.muteAll({ groupId: G, operatorId: 20002, muted: false }),
    'notice.group_poke': () => cause.poke({ groupId: G, userId: 20003, targetId: 10001 }),
    'notice.friend_poke': () => cause.poke({ userId: 20003, targetId: 10001 }),
    'notice.reaction_add': () => cause.react(reaction),
    'notice.reaction_remove': () => cause.react({ ...reaction, added: false }),
    'notice.join_approved_by_admin': () => cause.join(seat(20009)),
    'notice.join_operator_is_joiner': () => cause.join({ groupId: G, userId: 20009 }),
    'notice.leave': () => cause.leave({ groupId: G, userId: 20009 }),
    'notice.kick': () => cause.leave(seat(20009)),
    'notice.kick_me': () => cause.leave({ groupId: 300004, userId: 10001, operatorId: 20001 }),
    'notice.disband': () => cause.disband({ groupId: 300005, operatorId: 20001 }),
    'notice.admin_set': () => {
      present(sim.world.member(G, 20002)).role = 'member'
      cause.setAdmin({ groupId: G, userId: 20002, admin: true })
    },
    'notice.friend_add': () => {
      cause.befriend({ userId: 20009 })
      sim.world.friends.delete(20009)
    },
    'notice.essence': () => cause.markEssence({ messageId: event.message_id, operatorId: 20002 }),
    'request.friend': () => sim.requestFriend({ userId: 20009, comment: '加个好友' }),
    'request.group_add': () => sim.requestJoin({ groupId: G, userId: 20009, comment: '想进群' }),
    'request.group_invite': () => cause.request({ type: 'invite', groupId: 300006, userId: 20001 }),
  }
  return causeOf[name.replace('event.', '')]
}

/** The two-level forward that the recordings' QQ holds. */
function addForward(sim: OneBotPlayer, id: string) {
  const { messages } = sim.world
  const snowluma = sim.dialect === 'snowluma'
  const innerId = snowluma ? 'invented-res-inner' : '7000000000000000017'
  const item = (seq: number, userId: number, segments: RawSegment[], chat = groupChat(G)) =>
    messages.compose({ chat, userId, segments, seq: snowluma ? seq : 1013 })
  messages.forwards.set(innerId, [item(5, 20005, text('里层'), snowluma ? privateChat(20005) : undefined)])
  messages.forwards.set(id, [
    item(11, 20003, text('转发里的第一句')),
    item(12, 20004, segment('forward', { id: innerId })),
  ])
  return id
}

/** Where the recordings' invented QQ forgot a change that the simulator's remembers, the world is set back first. */
export function setStage(sim: OneBotPlayer, name: string, pending: Json[]) {
  const { world } = sim
  const reopen = (type: string) => {
    const request = pending.find((each) => each.type === type)
    world.requests.set(request.id, request)
  }
  const steps: Record<string, () => unknown> = {
    'ok.send_like': () => present(world.group(G)).members.delete(20009),
    'ok.get_group_member_info.ws': () => {
      if (sim.dialect !== 'napcat') return
      Object.assign(present(world.member(G, 20004)), { title: '', mutedUntil: 0 })
    },
    'params.unknown.ignored': () => {
      present(world.group(G)).wholeMuted = false
    },
    'params.unknown.friend_remark': () => reopen('friend'),
    'absent.group_request_other_user': () => reopen('add'),
    'absent.get_msg_of_recalled': () => present(world.group(G)).members.delete(20009),
    'qq_calls_failing.get_group_list': () => sim.setOnline(false),
    'request.group_system_msg': () => {
      sim.setOnline(true)
      for (const { id } of pending) world.requests.delete(id)
      reopen('add')
    },
  }
  steps[name]?.()
}

/** What the notes say was passed on to QQ, as the state that it leaves. */
export function effects(sim: OneBotPlayer) {
  const { world } = sim
  const napcat = sim.dialect === 'napcat'
  const mutedFor = () =>
    Math.max(0, Math.ceil((present(world.member(G, 20004)).mutedUntil - Date.now()) / 600_000) * 600)
  return {
    'params.default.ban_duration': [mutedFor, napcat ? 0 : 1800],
    'params.default.whole_ban_enable': [() => present(world.group(G)).wholeMuted, true],
    'params.type.enable_string_false': [() => present(world.group(G)).wholeMuted, false],
    'params.type.enable_zero': [() => present(world.group(G)).wholeMuted, false],
    'params.type.enable_word': [() => present(world.group(G)).wholeMuted, napcat],
    'params.default.admin_enable': [() => present(world.member(G, 20003)).role, napcat ? 'member' : 'admin'],
    'params.default.like_times': [() => world.likes.get(20003)?.count, 2],
    'params.type.card_number': [() => present(world.member(G, 20004)).card, '123'],
    'params.unknown.misspelt_group_name': [() => present(world.group(G)).name, napcat ? '测试一群' : ''],
    'params.unknown.misspelt_card': [() => present(world.member(G, 20004)).card, ''],
    'params.unknown.friend_remark': [() => world.friends.get(20009)?.remark, napcat ? '备注' : ''],
    'denied.set_group_kick': [() => present(world.group(300002)).members.has(20004), true],
    'absent.group_request_other_user': [() => present(world.group(G)).members.has(20009), true],
    'send.send_msg_private_with_group_id': [() => sim.sent.at(-1)?.chat, napcat ? privateChat(20004) : groupChat(G)],
  }
}
