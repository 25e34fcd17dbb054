import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { configuration } from '../../src/core/config.ts'
import { DAY } from '../../src/core/time.ts'
import { modelUsage } from '../../src/llm/usage.ts'
import { embedded } from '../../src/retrieval/vectors/embedded.ts'
import { registry } from '../../src/runtime/registry.ts'
import { toolTexts } from '../../src/runtime/search/by-meaning.ts'
import { database } from '../../src/store/database.ts'
import { speaker, testApp } from '../support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, testChat } from '../support/chat.ts'
import { embedNow, serveEmbeddings } from '../support/embeddings.ts'
import { externalEntry } from '../support/external-entry.ts'
import { toolCall } from '../support/model-server.ts'

const DINNER = '周五下班大家一起搓一顿，我来订位子'
const recall = (args) => toolCall('call_tool', { name: 'recall_chat', arguments: args })

/** A chat in which the dinner was arranged last week. */
async function lastWeek(options) {
  const host = await testChat(options)
  const served = serveEmbeddings(host.model)
  host.sim.say({ groupId: GROUP, userId: OTHER, message: DINNER, time: Date.now() - 7 * DAY })
  for (let count = 0; count < 45; count++) host.say(MANAGER, `第${count}句闲话`)
  host.say(OTHER, '别的群也要搓一顿，在老地方', OTHER_GROUP)
  await host.heard()
  const found = async (args, run = host.run) =>
    (await run('recall_chat', { group_id: GROUP, ...args })).messages.map(({ text }) => text)
  const asked = (text) => served.requests.filter(({ input }) => input.includes(text))
  return { ...host, served, found, asked }
}

const withModel = (files) => lastWeek({ config: { models: { embedding: ['main/small'] } }, files })

test('without a model, several wordings find last week’s 搓一顿, and nothing is embedded', async () => {
  const { ask, model, found, say, heard, text, served, account } = await lastWeek()
  await ask(MEMBER, '翻一下聊天记录，上周说的聚会是哪天', [recall({ query: ['聚餐', '搓一顿', '吃饭'] }), '周五'])
  expect(model.requests[0].raw).not.toContain('搓一顿')
  expect(model.requests[0].raw).toContain('一次给几种说法')
  expect(model.requests[1].last).toContain(DINNER)
  expect(model.requests[1].last).not.toContain('别的群')

  say(OTHER, '那就搓一顿')
  await heard()
  const query = ['搓一顿', ' ', '位子 周五']
  expect(await found({ query })).toEqual([DINNER, '那就搓一顿'])
  expect(await found({ query, offset: 1 })).toEqual(['那就搓一顿'])
  expect(await found({ query, order: 'newest' })).toEqual(['那就搓一顿', DINNER])
  expect(await text('recall_chat', { group_id: GROUP, query: '聚餐' })).toContain('几种说法')
  expect(served.requests).toEqual([])
  expect(account.use(database).all(`SELECT name FROM sqlite_schema WHERE name GLOB '*_vector*'`)).toEqual([])
})

test('with a model, 聚餐 finds it, and so for memories, documents and tools, each within reach', async () => {
  const { ask, model, found, say, heard, run, text, account, served, home } = await withModel({
    'data/knowledge/须知.md': '# 财务\n\n垫的钱月底前凭发票领回。\n\n# 宠物\n\n欢迎晒猫。\n',
    [`data/knowledge/${OTHER_GROUP}/内部.md`]: '垫的钱一概不退。',
  })
  await embedNow(account)
  await ask(MEMBER, '上周说的是哪天', [recall({ query: '聚餐' }), '周五'])
  expect(model.requests[0].raw).not.toContain('搓一顿')
  expect(model.requests[1].last).toContain(DINNER)
  expect(model.requests[1].last).not.toContain('别的群')
  expect(Math.max(...served.requests.map(({ input }) => input.length))).toBe(10)
  expect(
    account
      .use(modelUsage)
      .breakdown('model')
      .map(({ key }) => key),
  ).toContain('main/small')

  say(MANAGER, '聚餐')
  await heard()
  expect((await found({ query: '聚餐' })).slice(0, 2)).toEqual(['聚餐', DINNER])
  for (const only of [{ who: String(MANAGER) }, { after: '昨天' }])
    expect(await found({ query: '聚餐', ...only })).not.toContain(DINNER)
  expect(await found({ query: '聚餐', who: String(OTHER), before: '昨天' })).toEqual([DINNER])
  expect(await text('recall_chat', { query: '聚餐' })).toMatch(/^(?=.*别的群).*订位子/s)

  const remembered = async (userId) =>
    JSON.stringify([
      await run('search_user_memory', { query: '过敏' }, speaker(userId)),
      await run('memory', { action: 'search', query: '过敏' }, speaker(userId)),
    ])
  const { memory_id } = await run('save_user_memory', { content: '喜欢下棋' }, speaker(MEMBER))
  await embedNow(account)
  await run('update_user_memory', { memory_id, content: '吃虾会起疹子' }, speaker(MEMBER))
  await embedNow(account)
  expect(await remembered(MEMBER)).toMatch(/起疹子.*起疹子/)
  expect(await remembered(OTHER)).not.toContain('起疹子')

  const looked = () => text('knowledge', { query: '报销' }, speaker(MEMBER))
  await expect.poll(looked, { timeout: 20_000, interval: 50 }).toMatch(/^\[须知.md · 财务/)
  expect(await looked()).not.toContain('一概不退')
  rmSync(join(home, 'data/knowledge/须知.md'))
  expect(await looked()).not.toContain('垫的钱')

  account.use(registry).add(externalEntry('mcp__post__track', 'Track a shipment by its number'), {})
  account.use(toolTexts).store()
  await account.use(embedded).catchUp(account.use(toolTexts).corpus)
  expect(await text('tool_search', { query: '犇骉' })).toMatch(/^mcp__post__track/)
  expect(await text('tool_search', { query: '犇骉' }, speaker(MEMBER))).not.toContain('mcp__post__track')
  expect(await text('tool_search', { query: '禁言' })).toMatch(/^mute_member/)
}, 30_000)

test('a model that hangs or fails holds up no turn, and at most one search', async () => {
  const { ask, found, served, account, say, heard, asked, run } = await withModel()
  await run('save_user_memory', { content: '吃虾会起疹子' }, speaker(MEMBER))
  await embedNow(account)
  const answers = []
  served.before = () => new Promise((resolve) => answers.push(resolve))
  await ask(MEMBER, '虾能吃吗')
  expect(await found({ query: '搓一顿' })).toEqual([DINNER])
  // It has returned before its request has even arrived.
  expect(await found({ query: '订位子' })).toEqual([DINNER])
  expect(asked('订位子')).toEqual([])

  served.before = () => ({ status: 500 })
  for (const answer of answers) answer()
  for (const message of ['违禁的话', '明晚再搓一顿，还是那家店']) say(OTHER, message)
  await heard()
  await embedNow(account)
  expect(await found({ query: '明晚' })).toHaveLength(1)

  served.before = (input) => (input.includes('违禁的话') ? { status: 400 } : undefined)
  await embedNow(account)
  expect(await found({ query: '聚餐' })).toContain('明晚再搓一顿，还是那家店')
})

test('a restart embeds only what is missing, and another model everything', async () => {
  const { found, served, account, say, heard, asked, home, root, model } = await withModel()
  await embedNow(account)
  served.before = () => ({ status: 503 })
  say(OTHER, '明晚再搓一顿，还是那家店')
  await heard()
  await root.close()

  served.before = () => undefined
  const app = await testApp({ home })
  await embedNow(app.account)
  expect(await found({ query: '聚餐' }, app.run)).toEqual(expect.arrayContaining([DINNER, '明晚再搓一顿，还是那家店']))
  expect(asked(DINNER)).toHaveLength(1)

  app.account.use(configuration).replace({ models: { ...model.settings(), embedding: ['main/large'] } })
  await embedNow(app.account)
  expect(asked(DINNER).map((request) => request.model)).toEqual(['small', 'large'])

  // The same name may come to mean another model.
  served.dimensions = 100
  expect(await found({ query: '聚餐吗' }, app.run)).toEqual([])
  await embedNow(app.account)
  expect(await found({ query: '聚餐吗' }, app.run)).toContain(DINNER)
})
