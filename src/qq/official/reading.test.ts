import { expect, test } from 'vitest'
import { testHost } from '../../../test/support/app.ts'
import { GROUP, MEMBER, OTHER } from '../../../test/support/chat.ts'
import { failureOf } from '../../../test/support/onebot.ts'
import { PIXEL } from '../../../test/support/qq.ts'
import { qqAccount } from '../account.ts'
import { groupChat } from '../chat.ts'
import { describeSegments } from '../describe.ts'
import { QQ } from '../qq.ts'
import { atSegment, nodeSegment, plainText, replySegment, textSegment } from '../segments.ts'

async function start() {
  const { sim, account } = await testHost({ qq: 'qq_official', switches: { hears: 'all', proactive: true } })
  const qq = new QQ(account.use(qqAccount))
  await expect.poll(() => sim.connections, { interval: 5 }).toBeGreaterThan(0)
  const heard = []
  qq.account.events.on('message', (event) => heard.push(event))
  const next = async (cause) => {
    const worldId = cause()
    await expect.poll(() => heard.length, { interval: 2 }).toBe(1)
    const event = heard.pop()
    return { ...event, worldId, shown: describeSegments(event.segments, { brief: true }) }
  }
  const author = { id: sim.writtenId(MEMBER), username: '小红' }
  let count = 0
  return {
    sim,
    qq,
    say: (message) => next(() => sim.say({ groupId: GROUP, userId: MEMBER, message })),
    hear: (fields) =>
      next(() =>
        sim.emit({
          t: 'GROUP_MESSAGE_CREATE',
          d: { id: `id ${count++}`, group_openid: sim.writtenId(GROUP), author, ...fields },
        }),
      ),
    quotedBy: async ({ segments }) =>
      describeSegments((await qq.api.getMessage(Number(segments[0].data.id))).segments, { brief: true }),
  }
}

test('what QQ writes out as text is read back, and only what was typed stays text', async () => {
  const { say, hear, quotedBy } = await start()
  const node = (name, ...content) => nodeSegment({ userId: OTHER, name }, content)
  const picture = { type: 'image', data: { file: PIXEL } }
  const record = await say([node('甲', textSegment('一\n二'), picture), node('乙', node('丙', textSegment('三')))])
  const unfolded = '[合并转发 (署名未经核实) 甲：一\n二[图片]；乙：[合并转发 (署名未经核实) 丙：三]]'
  expect([record.shown, plainText(record.segments)]).toEqual([unfolded, ''])
  expect(await quotedBy(await say([replySegment(record.worldId), textSegment('看')]))).toBe(unfolded)

  const first = await say('早')
  const reply = await say([replySegment(first.worldId), textSegment('早啊')])
  expect(reply.segments).toEqual([replySegment(first.id), textSegment('早啊')])
  expect(await quotedBy(await say([replySegment(reply.worldId), textSegment('嗯')]))).toBe('早啊')

  const card = await say([{ type: 'share', data: { title: '标题', url: 'https://example.com/' } }])
  expect(card.shown).toBe('[链接 标题 https://example.com/]')
  expect((await say([{ ...picture, data: { ...picture.data, sub_type: 1 } }])).shown).toBe('[表情包]')
  expect((await hear({ content: '[<face,id=14/>] a<@b>c' })).shown).toBe('[表情 微笑] a<@b>c')
  expect(plainText((await hear({ message_type: 102, content: '另一种写法的记录' })).segments)).toBe('')

  const quoting = (content, quoted) => hear({ content, message_type: 103, msg_elements: [{ content: quoted }] })
  expect(await quotedBy(await quoting(' 这句怎么讲', '温故知新这句怎么讲'))).toBe('温故知新')
  expect(await quotedBy(await quoting('好', '今天天气真好'))).toBe('今天天气真好')
  const several = await quoting(
    ' ',
    '=== 消息 1 ===\n[消息内容] 子\n[发送者] 甲\n\n=== 消息 2 ===\n[消息内容] 丑\n[发送者] 乙',
  )
  expect(await quotedBy(several)).toBe('[合并转发 (署名未经核实) 甲：子；乙：丑]')
})

test('a quote finds its message by either index, and a picture by its name when the index has changed', async () => {
  const { hear } = await start()
  const index = (own, sender) => `REFIDX_${own.repeat(22)}${sender.repeat(106)}`
  const attachments = [{ content_type: 'image/png', filename: 'AB12.png', url: 'example.com/a' }]
  const { id } = await hear({ attachments, message_scene: { ext: [`msg_idx=${index('a', 'x')}`] } })
  const finds = async (inScene, msg_idx) => {
    const message_scene = { ext: [`ref_msg_idx=${inScene}`] }
    const { segments } = await hear({ message_type: 103, message_scene, msg_elements: [{ msg_idx, attachments }] })
    return Number(segments[0].data.id) === id
  }
  expect(await finds('TMP_1', index('a', 'x'))).toBe(true)
  expect(await finds(index('b', 'x'), undefined)).toBe(true)
  expect(await finds(index('b', 'y'), undefined)).toBe(false)
})

test('a refusal is told by its code, and a message under review is not sent again in another form', async () => {
  const { sim, qq } = await start()
  const refused = (retcode) => {
    sim.inject({ action: 'POST messages', fault: { type: 'refuse', retcode, wording: '' } })
    return failureOf(qq.send(groupChat(sim.shownId(GROUP)), [atSegment(sim.shownId(MEMBER)), textSegment('喂')]))
  }
  expect(await refused(304023)).toMatchObject({ outcomeUnknown: true })
  expect([sim.sent, sim.received('POST messages').length]).toEqual([[], 1])
  expect(await refused(1100100)).toMatchObject({ class: 'rate' })
})
