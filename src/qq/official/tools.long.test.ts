import { expect, test } from 'vitest'
import { OWNER, testHost } from '../../../test/support/app.ts'
import { stubInternet } from '../../../test/support/internet.ts'
import { PIXEL } from '../../../test/support/qq.ts'
import { argumentsFor, GROUP, PERSON, sweptTools } from '../../../test/support/sweep.ts'
import { simulatedMediaOrigin } from '../../media/received.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { qqAccount } from '../account.ts'

test('every tool that an official bot is offered finds the operations that it needs, and shows no OpenID', async () => {
  const { sim, root, account } = await testHost({
    qq: 'qq_official',
    switches: { hears: 'all', proactive: true },
    config: { groups: { [GROUP]: { hourly_messages: 100_000 } }, media: { ffmpeg: 'no-such-ffmpeg' } },
  })
  const { host, port } = new URL(sim.httpUrl)
  stubInternet(root, { routes: { [host]: { port: Number(port) } } })
  root.provide(simulatedMediaOrigin, sim.httpUrl)
  sim.world.addFriend(sim.world.person(PERSON))
  await expect.poll(() => sim.connections).toBe(1)
  const said = (message) =>
    new Promise((resolve) => {
      account.use(qqAccount).events.on('message', resolve)
      sim.say({ groupId: GROUP, userId: PERSON, message })
    })
  const attached = (type) => said([{ type, data: { file: PIXEL } }])
  const text = await said('你好')
  const fixtures = {
    ...Object.fromEntries(['text', 'card', 'sticker'].map((name) => [name, text])),
    forward: await said([{ type: 'node', data: { user_id: PERSON, content: '转发' } }]),
    picture: await attached('image'),
    voice: await attached('record'),
    video: await attached('video'),
    flags: { join: sim.requestJoin({ groupId: GROUP, userId: 20009 }) },
  }
  const withOpenIds = (_key, value) => ([GROUP, PERSON].includes(value) ? sim.writtenId(value) : value)

  const tools = account.use(pipeline)
  const faults = []
  const served = new Set()
  // Without a vision model, `look` rightly says that QQ has no OCR.
  for (const tool of sweptTools.filter(({ form }) => tools.allows(form.name, OWNER) && form.name !== 'look')) {
    for (const args of argumentsFor(tool, fixtures)) {
      sim.platform.proactiveAt.clear()
      const { text } = await tools.call(tool.form.name, JSON.parse(JSON.stringify(args, withOpenIds)), OWNER)
      if (!text.startsWith('[失败')) served.add(tool.entry.name)
      if (/失败:internal|没有这个功能（|不能发送 \w+ 消息段|[\dA-F]{32}/.test(text))
        faults.push(`${tool.form.name}: ${text.slice(0, 110)}`)
    }
  }
  expect(served.size).toBeGreaterThan(100)
  expect([...new Set(faults)]).toEqual([])
}, 120_000)
