import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test, vi } from 'vitest'
import { busyDay } from '../../../test/support/busy-day.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP, testChat } from '../../../test/support/chat.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { DAY, HOUR } from '../../core/time.ts'
import { historyWriter } from '../../history/writer.ts'
import { modelUsage } from '../../llm/usage.ts'
import { groupChat } from '../../qq/chat.ts'
import { periodOf } from './period.ts'

const HERE = groupChat(GROUP)
const PERIOD = { since: '30小时前' }
const summarize = (args = {}) => toolCall('call_tool', { name: 'summarize_chat', arguments: { ...PERIOD, ...args } })
const tokensOf = (requests) => requests.reduce((sum, { system, last }) => sum + countTokens(system + last), 0)

async function chatWithDay(count, options = {}) {
  const host = await testChat(options)
  const day = busyDay(count, Date.now() - DAY)
  const store = (messages) => {
    for (const message of messages) host.account.use(historyWriter).add({ ...message, selfId: 10001, chat: HERE })
  }
  await host.heard()
  /** Asks in chat. `summary` answers the requests that have no tools, which are returned with the tool's result. */
  async function request(args = {}, summary = () => '【A】起了头') {
    const before = host.model.requests.length
    const steps = [summarize(args), '总结好了']
    host.model.otherwise = (asked) => (asked.tools.length > 0 ? steps.shift() : summary(asked))
    await host.ask(MEMBER, '总结一下今天群里聊了什么')
    const requests = host.model.requests.slice(before)
    return { requests, parts: requests.filter(({ tools }) => tools.length === 0), result: requests.at(-1).last }
  }
  return { ...host, day, store, request }
}

test('a day of 2,000 messages is covered in one call, and asking again costs little', async () => {
  const { day, store, request, account, sentTo } = await chatWithDay(2050)
  store(day.slice(0, 2000))
  const first = await request()
  expect(first.requests[0].last).toContain('summarize_chat(')
  const lines = first.parts.flatMap(({ last }) => last.match(/^[A-Z]+ .*/gm).map((line) => line.replace(/^\S+ /, '')))
  const said = day.slice(0, 2000).map(({ segments }) => segments[0].data.text)
  expect(lines.filter((line) => !line.includes('总结一下')).sort()).toEqual(said.sort())
  expect(first.result).toContain('2001 条消息')
  expect(first.result).toContain(`条】${day[0].sender.nickname}起了头`)
  expect(sentTo(GROUP)).toEqual(['总结好了'])
  expect(tokensOf(first.parts)).toBeLessThan(40_000)
  for (const part of first.parts) expect(tokensOf([part])).toBeLessThan(6000)
  expect(account.use(modelUsage).today('user_id', MEMBER).requests).toBe(first.requests.length)

  store(day.slice(2000).map((message) => ({ ...message, time: new Date() })))
  const second = await request({ focus: '火锅' })
  expect(second.result).toMatch(/2053 条消息\n关于“火锅”（据各段摘要和 [1-9]/)
  expect(tokensOf(second.parts)).toBeLessThan(tokensOf(first.parts) / 4)
})

test('a part that is filtered, fails or loses a message meanwhile is named, and only it is asked for again', async () => {
  const { day, store, request, account } = await chatWithDay(800)
  day[100].segments[0].data.text = '违禁词'
  day[790].segments[0].data.text = '说错了'
  store(day)
  const filtered = { status: 400, body: { error: { message: 'Content Exists Risk' } } }
  const { result } = await request({}, ({ last }) => {
    if (last.includes('说错了')) account.use(historyWriter).recall(HERE, day[790].id)
    return last.includes('违禁词') ? filtered : last.includes('说错了') ? '有人说错了' : '【#1 20001 主人】踢人'
  })
  expect(result).toMatch(/有 \d+ 条没能总结.*，\d\d 条】没能总结：.*Risk.*没能总结：其中有消息刚被撤回/s)
  expect(result).not.toMatch(/说错了|【#1/)
  const again = await request()
  expect(again.parts).toHaveLength(2)
  expect(again.result).not.toContain('没能')
})

test('many parts are merged once, and a recall reaches the merged summary', async () => {
  const { day, store, run, model, account } = await chatWithDay(2500)
  day[5].segments[0].data.text = '暗号'
  store(day)
  model.otherwise = ({ last }) => (last.includes('暗号') ? '暗号' : '').padEnd(800, '聊')
  const ask = () => run('summarize_chat', { group_id: GROUP, ...PERIOD })
  const { summary, count } = await ask()
  expect([count, summary.length < 4500, summary.includes('暗号')]).toEqual([2500, true, true])
  const paid = model.requests.length
  expect((await ask()).summary).toBe(summary)
  expect(model.requests).toHaveLength(paid)
  account.use(historyWriter).recall(HERE, day[5].id)
  expect((await ask()).summary).not.toContain('暗号')
  expect(model.requests).toHaveLength(paid + 2)
})

test('a member is held to their own chat and their quota', async () => {
  const { day, store, run, text, account, model } = await chatWithDay(10)
  store(day)
  const caller = { via: 'chat', userId: OTHER, chat: HERE }
  expect(await text('summarize_chat', { group_id: OTHER_GROUP }, caller)).toMatch(/^\[失败:denied\]/)
  expect(await run('summarize_chat', { group_id: OTHER_GROUP })).toMatchObject({ count: 0, summary: '' })
  account.use(modelUsage).record({ userId: OTHER }, 'main/scripted', { input: 9e6, cached: 0, output: 0 })
  expect(await text('summarize_chat', PERIOD, caller)).toMatch(/^\[失败:limit\]/)
  expect(model.requests).toEqual([])
})

test('a daily digest is one request', async () => {
  const { day, store, ask, model, turns, sentTo, run } = await chatWithDay(10)
  store(day)
  const task = '总结今天的聊天'
  const daily = toolCall('call_tool', { name: 'schedule_task', arguments: { time: '每天晚上十点', task } })
  const { calls } = await ask(MEMBER, '每天晚上十点总结今天的聊天', [daily, '好'])
  expect(model.requests[0].last).toContain('schedule_task(')
  expect(calls[0].outcome).toBe('ok')

  model.script(summarize(), '聊了火锅', ({ last }) => (last.includes('聊了火锅') ? '今天聊了火锅' : last))
  await run('schedule_task', { time: '1秒后', task }, { via: 'chat', userId: MEMBER, chat: HERE })
  await expect.poll(() => model.requests.length, { timeout: 4000 }).toBeGreaterThan(2)
  await turns(2)
  expect(model.requests[2].last).toContain('summarize_chat(')
  expect(sentTo(GROUP).at(-1)).toContain('今天聊了火锅')
})

test('periods are read as the past', () => {
  const midnight = Date.parse('2027-03-10T00:00+08:00')
  const now = vi.spyOn(Date, 'now').mockReturnValue(midnight + 15 * HOUR)
  const hours = (since, until) =>
    Object.values(periodOf({ since, until }, 'Asia/Shanghai')).map((time) => Math.round((time - midnight) / HOUR))
  try {
    expect(hours()).toEqual([0, 15])
    expect(hours('今天', '现在')).toEqual([0, 15])
    expect(hours('昨天', '今天')).toEqual([-24, 0])
    expect(hours('昨天', '昨天')).toEqual([-24, 0])
    expect(hours(undefined, '昨天晚上8点')).toEqual([-24, -4])
    expect(hours('早上8点', '中午12点')).toEqual([8, 12])
    expect(hours('周一', '明天')).toEqual([-48, 15])
    expect(hours('3月9日')).toEqual([-24, 15])
    expect(hours('3小时前')).toEqual([12, 15])
    expect(hours('2027-03-10T01:00:00Z', '2027-03-10T23:59:59+08:00')).toEqual([9, 15])
    expect(hours('这周')).toEqual([-48, 15])
    expect(hours('上周', '上周')).toEqual([-9 * 24, -48])
    expect(hours('上个月', '上个月')).toEqual([-37 * 24, -9 * 24])
    expect(hours('2月', '2月')).toEqual([-37 * 24, -9 * 24])
    expect(hours('12月', '12月')).toEqual([-99 * 24, -68 * 24])
    expect(hours('12月29日', '12月31号')).toEqual([-71 * 24, -69 * 24])
    expect(hours('周五', '周一')).toEqual([-5 * 24, -48])
    expect(hours('周一', '周五')).toEqual([-48, 15])
    expect(hours('25号')).toEqual([-13 * 24, 15])
    expect(hours('晚上11点')).toEqual([-1, 15])
    expect(hours(undefined, '晚上11点')).toEqual([0, 15])
    expect(hours('春节')).toEqual([-32 * 24, 15])
    for (const lately of ['最近两天', '过去48小时', '2天内', '这两天']) expect(hours(lately)).toEqual([-33, 15])
    expect(() => hours('不久')).toThrow('“不久”')
    expect(() => hours('明天')).toThrow('还没有到')
    expect(() => hours('今天', '昨天')).toThrow('早于')
  } finally {
    now.mockRestore()
  }
})
