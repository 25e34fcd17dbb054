import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'

test('the tools about tools answer for the caller', async () => {
  const { run, text } = await testApp()
  const member = speaker(20003)
  expect(await text('list_available_tools', {}, member)).toMatch(/^(?!.*mute_member).*\nutils\t.*calculate/s)
  expect(await text('list_available_tools', { category: '定时任务' })).toContain('list_my_scheduled_tasks')
  expect((await run('list_available_tools', { keyword: '骰子', category: 'extra' }))[0].name).toBe('roll_dice')
  expect(await text('list_available_tools', { category: '没有' })).toContain('[失败:param]')
  expect(await run('get_tool_info', { tool_name: 'mute_member' }, member)).toMatchObject({
    role: 'manager',
    unavailable: expect.stringContaining('身份不够'),
  })
  expect(await text('get_tool_info', { tool_name: 'calculat' })).toContain('是不是想查 calculate')
  expect(await run('get_environment', {}, member)).toMatchObject({
    role: 'member',
    caller: 20003,
    timezone: 'Asia/Shanghai',
  })
  expect([await run('echo', { message: '喂' }), await run('sleep', { seconds: 0.01 })]).toEqual([
    '喂',
    { seconds: 0.01 },
  ])
  expect(await text('sleep', { seconds: 3600 })).toContain('[失败:param]')
})
