import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'

const double = (handler_code, more = {}) => ({
  name: 'double',
  description: "翻倍 `'${x}",
  input_schema: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] },
  handler_code,
  ...more,
})

test('writing tools is locked', async () => {
  const { text } = await testApp()
  expect(await text('create_custom_tool', double('return 1'))).toMatch(/^\[失败:denied\].*锁定/)
})

test('once unlocked it is the owner’s, confirmed, and never leaves a broken version', async () => {
  const unlock = ['create_custom_tool', 'update_custom_tool', 'delete_custom_tool']
  const files = { 'data/tools/own.js': "export default { name: 'own', run: () => 1 }" }
  const { run, text, home, sim } = await testApp({ config: { admins: [20002], builtinTools: { unlock } }, files })
  for (const caller of [speaker(20002), speaker(20001, { answer: false })]) {
    expect(await text('create_custom_tool', double('return 1'), caller)).toMatch(/^\[失败:denied\]/)
  }
  expect(await run('create_custom_tool', double('return args.n * 2', { invoke_arguments: { n: 4 } }))).toMatchObject({
    result: 8,
  })
  expect(await text('invoke_custom_tool', { name: 'double', arguments: { n: 1 } }, speaker(20002))).toMatch(
    /^\[失败:denied\]/,
  )
  expect(await text('create_custom_tool', double('return 1', { name: 'get_weather' }))).toContain('已经有')
  expect(await text('update_custom_tool', double('return ('))).toMatch(/^\[失败:param\].*double\.js:\d/)
  expect(await run('invoke_custom_tool', { name: 'double', arguments: { n: 1 } })).toBe(2)
  await run('update_custom_tool', double('return args.n * 3'))
  expect(await run('double', { n: 1 })).toBe(3)

  await run('update_custom_tool', double(`return '${sim.token}'.length`))
  expect(await text('update_custom_tool', double("return '***'.length + 1"))).toContain('被隐去的密钥')
  expect(await run('double', { n: 1 })).toBe(sim.token.length)

  expect(await text('delete_custom_tool', { name: 'own' })).toMatch(/^\[失败:denied\]/)
  await run('delete_custom_tool', { name: 'double' })
  expect(existsSync(join(home, 'data/tools/double.js'))).toBe(false)
  expect(await text('invoke_custom_tool', { name: 'double' })).toMatch(/^\[失败:param\]/)
})
