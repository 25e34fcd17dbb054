import sharp from 'sharp'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { configFile } from '../../src/core/config-file.ts'
import { Scope } from '../../src/core/scope.ts'
import { startHost } from '../../src/host/host.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { OWNER as OPERATOR } from '../support/app.ts'
import { catalog } from '../support/catalog.ts'
import { GROUP, MEMBER, OTHER, OWNER, testChat } from '../support/chat.ts'
import { animation, carrying } from '../support/media.ts'
import { modelServer, toolCall } from '../support/model-server.ts'
import { temporaryFolder } from '../support/temporary.ts'

// Situations that break other bots and span several features. The rest are tested beside the feature that they concern.

const viaCatalog = (name, args) => toolCall('call_tool', { name, arguments: args })

test.each(['snowluma', 'napcat'])(
  'on %s the owner’s mute works, until the bot’s own rank is lacking',
  async (dialect) => {
    const { sim, model, ask, heard } = await testChat({ dialect })
    const mute = viaCatalog('mute_member', { user_id: OTHER, duration: 60 })
    sim.world.member(GROUP, sim.selfId).role = 'admin'
    await ask(OWNER, '把小明禁言一分钟', [mute, '好了'])
    expect(sim.received('set_group_ban')).toHaveLength(1)

    sim.cause.setAdmin({ groupId: GROUP, userId: sim.selfId, admin: false })
    await heard()
    await ask(OWNER, '再禁一次', [mute, '不行'])
    expect(model.requests.at(-1).last).toMatch(/^\[失败:denied\] 机器人/)
    expect(sim.received('set_group_ban')).toHaveLength(1)
  },
)

test('thirty mentions in three groups at once are answered through one paced queue, as is a reminder', async () => {
  const groups = [300001, 300002, 300003]
  const { sim, mention, run, until } = await testChat({
    config: {
      groups: Object.fromEntries(groups.map((id) => [id, {}])),
      sending: { chat_interval_ms: 0, account_interval_ms: 25 },
    },
  })
  const times = []
  sim.onSent.on(() => times.push(performance.now()))
  const started = performance.now()
  await run('set_reminder', { time: '1秒后', message: '喝水', group_id: GROUP })
  for (let count = 0; count < 30; count++) mention(21000 + count, `第 ${count} 问`, groups[count % 3])
  await until(() => sim.sent.length === 31)
  expect(groups.map((id) => sim.sent.filter(({ chat }) => chat.id === id).length)).toEqual([11, 10, 10])
  expect(times.filter((time, index) => time - started < index * 24)).toEqual([])
})

test('a quoted GIF reaches a model that takes only stills as one, and its refusal spoils no later turn', async () => {
  const eyes = await modelServer()
  const { sim, model, turns, ask, say, sentTo } = await testChat({
    config: {
      network: { allow_hosts: ['127.0.0.1'] },
      models: { providers: { main: eyes.provider() }, chat: ['main/talk'], vision: ['main/see'] },
    },
  })
  const gif = say(OTHER, [carrying('image', await animation())])
  eyes.script(viaCatalog('look', {}), { status: 400 }, '没看清')
  say(MEMBER, [{ type: 'reply', data: { id: gif } }, atSegment(sim.selfId), textSegment(' 这是什么')])
  await turns(1)
  const [, mediaType, base64] = /data:(image\/\w+);base64,([^"]+)/.exec(eyes.requests[1].raw)
  expect([mediaType, (await sharp(Buffer.from(base64, 'base64')).metadata()).format]).toEqual(['image/jpeg', 'jpeg'])

  await ask(MEMBER, '早')
  expect(eyes.requests.at(-1).raw).not.toContain('base64,')
  expect([sentTo(GROUP), model.hits]).toEqual([['没看清', '好的'], 0])
})

test('a category that was switched off is still off after a restart', async () => {
  const home = temporaryFolder({ 'config.yaml': stringify({ panel: { port: 0 } }) })
  async function withHost(work) {
    const root = new Scope()
    try {
      const { accounts } = await startHost(root, home, catalog)
      await work(root, async () => (await accounts.find().use(pipeline).call('uuid', {}, OPERATOR)).failure?.kind)
    } finally {
      await root.close()
    }
  }
  await withHost(async (root, refusal) => {
    expect(await refusal()).toBeUndefined()
    root.use(configFile).save([{ path: ['builtinTools', 'disabledCategories'], value: ['utils'] }])
  })
  await withHost(async (_root, refusal) => expect(await refusal()).toBe('denied'))
})
