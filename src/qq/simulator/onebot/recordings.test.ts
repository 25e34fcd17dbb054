import { describe, expect, it } from 'vitest'
import { causes, effects, G, setStage } from '../../../../test/support/recorded-world.ts'
import { RECORDED_DIALECTS, recording } from '../../../../test/support/recordings.ts'
import { comparable, Ids, replay } from '../../../../test/support/replay.ts'
import { rawSocket, testSimulator } from '../../../../test/support/simulator.ts'
import { groupChat } from '../../chat.ts'
import { atSegment, textSegment } from '../../segments.ts'

/** Lines that are not compared, and why. */
const EXEMPT = {
  snowluma: {
    'http.path.outside_configured_prefix': 'needs a configured path prefix, and the simulator has no such setting',
    'absent.get_msg_of_unavailable_reply_target':
      'SnowLuma makes a placeholder from the author and sequence number in QQ’s packet, which a segment does not carry',
  },
  napcat: {},
}

describe.each(RECORDED_DIALECTS)('the %s recording', (dialect) => {
  const lines = recording(dialect)
  const idOf = (name) => lines.find((line) => line.name === name).event.message_id

  /** Events that were recorded under another setting. Each is staged on a simulator of its own. */
  const underOtherSettings = {
    'event.message_sent.group': [{ reportSelfMessages: true }, 'send_group_msg', { group_id: G, message: '我发的' }],
    'event.message_sent.private': [
      { reportSelfMessages: true },
      'send_private_msg',
      { user_id: 20001, message: '我私聊发的' },
    ],
    'event.group.string_format': [{ messageFormat: 'string' }],
    'event.meta.heartbeat': [{ heartbeatMs: 20 }],
  }

  async function stageApart(sim, { name, event }) {
    const [options, action, params] = underOtherSettings[name]
    const other = await testSimulator({ dialect, ...options })
    const { socket, frames, drain } = await rawSocket(other)
    await drain()
    if (options.heartbeatMs) {
      await expect.poll(() => frames.length).toBeGreaterThan(0)
      return { ...frames[0], interval: frames[0].interval === 20 ? 30_000 : undefined }
    }
    // Both simulators' groups must hold the same number of messages.
    const sequence = Number(event.real_seq ?? event.message_seq)
    const filler = { chat: groupChat(G), userId: 20003, segments: [] }
    if (event.group_id) sim.world.messages.add(filler)
    while (event.group_id && other.world.messages.add(filler).seq < sequence - 1);
    if (action) socket.send(JSON.stringify({ action, params }))
    else
      other.say({
        groupId: G,
        userId: 20003,
        message: [atSegment(10001), textSegment(' a[1]&b,c'), { type: 'face', data: { id: '14' } }],
      })
    return (await drain())[0]
  }

  it('is matched line by line', async () => {
    const sim = await testSimulator({ dialect })
    const ids = new Ids()
    const listener = await rawSocket(sim)
    const heard = []
    let pending = []

    const observe = async (line) => {
      if (underOtherSettings[line.name]) return stageApart(sim, line)
      if (line.event) {
        await listener.drain()
        causes(sim, line, idOf)()
        heard.push(...(await listener.drain()))
        pending = sim.world.requests.values()
        return heard.shift()
      }
      setStage(sim, line.name, pending)
      return replay(sim, line, ids)
    }

    for (const line of lines.filter(({ name }) => !EXEMPT[dialect][name])) {
      const expected = line.event ?? line.response
      // The recording's invented QQ layer gave a number. SnowLuma's own never does.
      if (dialect === 'snowluma' && line.name === 'request.group_system_msg') expected.body.data[0].requester_uin = 0
      const actual = await observe(line)
      ids.learn(expected, actual)
      expect.soft(comparable(actual), line.name).toEqual(comparable(ids.translate(expected)))
      const [state, value] = effects(sim)[line.name] ?? []
      if (state) expect.soft(state(), `the effect of ${line.name}`).toEqual(value)
    }
    expect(heard).toEqual([])
    expect(lines.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(EXEMPT[dialect])))
  })
})
