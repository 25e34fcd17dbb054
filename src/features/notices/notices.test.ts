import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { groupAdmin, member, PIXEL } from '../../../test/support/qq.ts'

const group_id = 300001

test.each(['snowluma', 'napcat', 'llonebot', 'lagrange', 'go-cqhttp'])(
  'notices, portrait and mutes on %s',
  async (dialect) => {
    const { sim, run, text } = await testApp({ dialect })
    await run('send_group_notice', { content: '旧的' }, groupAdmin())
    const isLagrange = dialect === 'lagrange'
    await run('send_group_notice', { content: '群规\n1 & 2', image: isLagrange ? undefined : PIXEL }, groupAdmin())
    expect(await run('get_group_notice', { index: 1 }, member())).toMatchObject({
      text: '群规\n1 & 2',
      ...(!isLagrange && { images: 1 }),
    })
    const manager = groupAdmin()
    await run('delete_group_notice', { index: 2 }, manager)
    expect(manager.turn.questions[0]).toContain('公告：旧的')
    expect((await run('get_group_notice', { group_id })).total).toBe(1)

    await run('set_group_portrait', { group_id, file: PIXEL })
    expect(sim.received('set_group_portrait')).toEqual([{ group_id, file: PIXEL }])

    sim.cause.mute({ groupId: group_id, userId: 20004, operatorId: 20002, seconds: 600 })
    expect(await text('get_group_muted_list', { group_id })).toMatch(
      isLagrange ? /^\[失败:unsupported/ : /\n20004\t小明/,
    )
    expect(await text('get_group_at_all_remain', { group_id })).toMatch(
      isLagrange ? /unsupported/ : /remain_for_bot: 10/,
    )

    const isOld = dialect === 'go-cqhttp'
    expect(await text('set_group_anonymous', { group_id, enable: false })).toMatch(
      isOld ? 'anonymous: false' : /^\[失败:unsupported\][\s\S]*set_group_whole_ban/,
    )
    expect(await text('set_group_anonymous_ban', { group_id, anonymous_flag: 'f', duration: 60 })).toMatch(
      isOld ? 'muted_seconds: 60' : /^\[失败:unsupported\][\s\S]*mute_member/,
    )
    expect(sim.requests.filter(({ action }) => action.includes('anonymous'))).toHaveLength(isOld ? 2 : 0)
    expect(await text('send_group_notice', { group_id, content: '顶', pinned: true })).toMatch(
      isOld || isLagrange ? /^\[失败:unsupported\]/ : '公告已发布',
    )
  },
)
