import { setTimeout as sleep } from 'node:timers/promises'
import { textSegment } from '../../src/qq/segments.ts'
import { nextMessage, startBuiltHost } from '../support/built-host.ts'
import { residentMegabytes } from '../support/measure.ts'
import { CHATTER, GROUP, GROUPS, OWNER, takeTurn } from '../support/turns.ts'

const SETTLING_MS = 20_000

/** A command is answered only after every earlier event has been read. */
async function flood({ sim }, from, count) {
  for (let index = from; index < from + count; index++) {
    sim.emit({
      post_type: 'message',
      message_type: 'group',
      self_id: sim.selfId,
      time: Math.floor(Date.now() / 1000),
      message_id: index + 1,
      group_id: GROUPS[index % GROUPS.length],
      user_id: 40_000 + (index % 5000),
      sender: { nickname: `群友${index % 5000}`, role: 'member' },
      message: [textSegment(`${CHATTER[index % CHATTER.length]} ${index}`)],
    })
    if (index % 200 < 199) continue
    sim.say({ groupId: GROUP, userId: OWNER, message: '#用量' })
    await nextMessage(sim)
  }
}

export default async function idleMemory() {
  const host = await startBuiltHost({ owner: OWNER, groups: GROUPS })
  const onceSettled = () => sleep(SETTLING_MS).then(() => residentMegabytes(host.pid))
  try {
    const atStart = residentMegabytes(host.pid)
    for (let index = 0; index < 300; index++) await takeTurn(host, index)
    await flood(host, 0, 10_000)
    const afterTurns = await onceSettled()
    await flood(host, 10_000, 100_000)
    const afterFlood = await onceSettled()
    return [
      { name: 'Memory after start', value: atStart, unit: 'MB', atMost: 120 },
      {
        name: 'Idle memory after 300 turns and 10,000 messages in 200 groups',
        value: afterTurns,
        unit: 'MB',
        atMost: 120,
      },
      { name: 'Idle memory after 100,000 more messages', value: afterFlood, unit: 'MB', atMost: 120 },
    ]
  } finally {
    await host.stop()
  }
}
