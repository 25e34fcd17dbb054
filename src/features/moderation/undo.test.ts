import { describe, expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { listeningHost } from '../../../test/support/qq.ts'
import { pipeline } from '../../runtime/pipeline.ts'

const seat = { groupId: 300001, userId: 20003, operatorId: 20002 }

describe.each(['snowluma', 'napcat', 'lagrange'])('on %s', (dialect) => {
  test('each change can be undone, until someone changes the same state', async () => {
    const { sim, run, account, heard, said } = await listeningHost({ dialect })
    const { id: messageId } = await said('名言')
    const person = () => sim.world.member(300001, 20003)
    const group = () => sim.world.group(300001)
    const changes = [
      ['mute_member', { user_id: 20003 }, () => person().mutedUntil, () => sim.cause.mute({ ...seat, seconds: 60 })],
      [
        'set_group_card',
        { user_id: 20003, card: '新' },
        () => person().card,
        () => sim.cause.setCard({ ...seat, card: '又' }),
      ],
      [
        'set_group_special_title',
        { user_id: 20003, title: '新' },
        () => person().title,
        () => sim.cause.setTitle({ ...seat, title: '又' }),
      ],
      ['set_group_admin', { user_id: 20003 }, () => person().role, () => sim.cause.setAdmin({ ...seat, admin: false })],
      ['set_group_name', { name: '新' }, () => group().name, () => sim.cause.rename({ ...seat, name: '又' })],
      ['set_group_whole_ban', {}, () => group().wholeMuted, () => sim.cause.muteAll({ ...seat, muted: false })],
      [
        'set_essence_msg',
        { message_id: messageId },
        () => sim.world.postings.essence.values().length,
        () => sim.cause.markEssence({ ...seat, messageId, added: false }),
      ],
    ]
    for (const [name, args, state, interfere] of changes) {
      const owner = speaker(20001)
      const before = state()
      // The turn is over, and its signal has fired, by the time that anyone asks to undo.
      const turn = new AbortController()
      await account.use(pipeline).run(name, args, owner, turn.signal)
      turn.abort()
      expect(state(), name).not.toBe(before)
      const [undo] = owner.turn.undos
      expect(await undo.isUnchanged(), name).toBe(true)
      await run(undo.call.name, undo.call.arguments, owner)
      expect(state(), name).toBe(before)

      await run(name, args, owner)
      interfere()
      await heard()
      expect(await owner.turn.undos.at(-1).isUnchanged(), name).toBe(false)
    }
  })

  test('undoing a batch of mutes brings back what was left of each earlier one', async () => {
    const { sim, run, heard } = await listeningHost({ dialect })
    sim.cause.mute({ ...seat, seconds: 7200 })
    await heard()
    const owner = speaker(20001)
    await run('mute_member', { mutes: { 20003: 0, 20004: 60 } }, owner)
    expect(owner.turn.undos.map(({ call }) => call.arguments.mutes)).toEqual([
      { 20003: expect.closeTo(7200, -2), 20004: 0 },
    ])
  })
})
