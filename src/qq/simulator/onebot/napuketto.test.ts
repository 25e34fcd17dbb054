import { expect, it } from 'vitest'
import { recording } from '../../../../test/support/recordings.ts'
import { Ids, replay } from '../../../../test/support/replay.ts'
import { rawSocket, testSimulator } from '../../../../test/support/simulator.ts'
import { atSegment, nodeSegment, replySegment, textSegment } from '../../segments.ts'
import { World } from '../world.ts'

const [G, SILENT] = [300001, 300002]
/** Only their types are compared. A time in milliseconds keeps its length. */
const VARYING = /^(time|join_time|last_sent_time|shut_up_time(stamp)?|request_id|max_member_count)$/

const comparable = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, leaf) => {
      if (VARYING.test(key)) return `<${typeof leaf} of ${String(leaf).length}>`
      return typeof leaf === 'string' ? leaf.replace('refused (invented)', 'permission denied') : leaf
    }),
  )

function recordedWorld() {
  const world = new World({ userId: 10001, nickname: '测试机器人' }, { signedMessageIds: false })
  const people = { 10007: '老周', 20002: '值班乙', 20003: '小红', 20004: '小明', 20005: '阿灿' }
  for (const [userId, nickname] of Object.entries({ ...people, 20009: '新人' }))
    world.addPerson({ userId: Number(userId), nickname })
  for (const userId of [10007, 20003]) world.addFriend(world.person(userId))
  world.friends.delete(10001)
  for (const [index, id] of [G, SILENT].entries()) {
    world.addGroup({ id, name: `测试群${index + 1}` })
    for (const userId of [10001, ...Object.keys(people).map(Number)]) {
      const role = userId === 20002 ? 'admin' : userId === 10001 && id === G ? 'owner' : 'member'
      world.addMember(id, { ...world.person(userId), role, joinTime: Date.now(), lastSentTime: Date.now() })
    }
  }
  return world
}

it('matches the Napuketto recording line by line', async () => {
  const sim = await testSimulator({ dialect: 'napuketto', world: recordedWorld() })
  const listener = await rawSocket(sim)
  const ids = new Ids()
  const said = []
  const say = (userId, message, groupId = G) => said.push(sim.say({ groupId: groupId || undefined, userId, message }))
  const seat = { groupId: G, userId: 20004, operatorId: 20002 }
  const stage = {
    'event.message.group_admin': () => say(20002, [atSegment(10001), textSegment(' 在吗')]),
    'event.message.reply': () => say(20003, [replySegment(said[0]), textSegment('在的')]),
    'event.message.reply_to_unseen': () => say(20003, [replySegment(123), textSegment('很早那条')]),
    'event.message.forward': () => say(20003, [nodeSegment({ userId: 20004, name: '小明' }, [textSegment('里面')])]),
    'event.message.friend': () => say(20003, '私聊', 0),
    'event.recall.group': () => {
      const message = Object.assign(sim.world.messages.get(said[1]), { seq: 502 })
      sim.cause.recall({ messageId: message.id, operatorId: 20002 })
      // The recording's invented QQ kept the message whole.
      message.recalled = false
    },
    'event.mute': () => sim.cause.mute({ ...seat, seconds: 600 }),
    'event.increase': () => sim.world.happenings.emit({ kind: 'join', ...seat }),
    'event.decrease': () => sim.world.happenings.emit({ kind: 'leave', ...seat }),
    get_group_system_msg: () => {
      ids.set('1798000000000001', sim.requestJoin({ groupId: G, userId: 20009, comment: '想进群' }))
      sim.request({ type: 'invite', groupId: 300009, userId: 20003 })
    },
    'restart.event.message': () => {
      sim.restart({ unnoticed: true })
      say(20005, '重启后的第一条', SILENT)
    },
  }

  for (const line of recording('napuketto').filter(({ name }) => name !== 'event.heartbeat')) {
    await listener.drain()
    stage[line.name]?.()
    const actual = line.event ? (await listener.drain())[0] : await replay(sim, line, ids)
    // The world has no name for a group that the bot is not in.
    const expected = JSON.parse(JSON.stringify(line.event ?? line.response).replaceAll('别的群', ''))
    expect.soft(comparable(actual), line.name).toEqual(comparable(expected))
  }
})
