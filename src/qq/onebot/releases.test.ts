import { expect, test } from 'vitest'
import { testClient } from '../../../test/support/onebot.ts'
import { testSimulator } from '../../../test/support/simulator.ts'

// Releases later than those that the simulator plays, by the replies that their source gives.

async function answering(dialect, replies) {
  const sim = await testSimulator({ dialect })
  for (const [action, data] of Object.entries(replies))
    sim.inject({ action, times: 99, fault: { type: 'reply', data } })
  return testClient(sim.config.onebot[0]).qq
}

test('SnowLuma 1.14 lists requests under the flags that answer them, and its devices are no friends', async () => {
  const row = (sequence, type, requester_uin, checked = false) => ({
    ...{ group_id: 300001, request_id: sequence, requester_uin, invitor_uin: 20003, checked },
    flag: `slreq:1:${sequence}:300001:${type}:0`,
  })
  const rows = [row(7, 1, 20009), row(8, 2, 20003), row(9, 22, 20010), row(10, 1, 20011, true)]
  const { api } = await answering('snowluma', {
    get_group_system_msg: rows,
    get_group_info: { group_all_shut: -1 },
    get_friend_list: [
      { user_id: 20003, nickname: '小红' },
      { user_id: 0x7e000002, nickname: '我的手机' },
    ],
  })
  const listed = await api.listGroupRequests()
  expect(listed.map(({ kind }) => kind)).toEqual(['join', 'invite', 'join', 'join'])
  expect(listed).toMatchObject(rows.map(({ flag, requester_uin }) => ({ flag, userId: requester_uin })))
  const flags = [rows[0].flag, rows[1].flag, rows[3].flag, 'add:300001:u_stored', 'invite:300001:u_stored']
  expect(await Promise.all(flags.map((flag) => api.isRequestClosed(flag)))).toEqual([false, false, true, false, false])
  expect(await Promise.all(flags.map((flag) => api.isInvitationFlag(flag)))).toEqual([false, true, false, false, true])
  expect(await api.isEveryoneMuted(300001)).toBe(true)
  expect(await api.listFriends()).toMatchObject([{ user_id: 20003 }])
})

test.each([
  ['8.3.3', true],
  ['9.0.1', false],
])('whether LLBot %s is left to convert voice: %s', async (app_version, converts) => {
  const qq = await answering('llonebot', { get_version_info: { app_name: 'LLOneBot', app_version } })
  expect(await qq.has('voice conversion')).toBe(converts)
})
