import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { turnTraces } from '../../src/conversation/traces.ts'
import { Scope } from '../../src/core/scope.ts'
import { DAY } from '../../src/core/time.ts'
import { transcriber } from '../../src/history/transcript.ts'
import { historyWriter } from '../../src/history/writer.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { busyDay } from '../../test/support/busy-day.ts'
import { toolCall } from '../../test/support/model-server.ts'
import { openHome } from '../support/home.ts'
import { startOwnHost } from '../support/own-host.ts'

// What a busy day costs to read, in o200k tokens. The chat is made up, and each part's scripted summary is as long as the
// instructions allow. The baselines for labels are 0.1.0's on the same messages.

const [OWNER, GROUP, MESSAGES, PAGE] = [20001, 300001, 2000, 100]
const RELEASED = 15.7
const SUMMARY = '【A】提议周六晚上七点去吃火锅，【B】觉得人均三百太贵，最后定在周日中午。'.repeat(8)

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0)
const inputOf = ({ body }) => countTokens(JSON.stringify(body.tools ?? '')) + sum(body.messages.map(textTokens))
const textTokens = ({ content, tool_calls }) =>
  countTokens(content ?? '') + countTokens(JSON.stringify(tool_calls) ?? '')

export default async function digests() {
  const { sim, model, home, close } = await openHome({ owner: OWNER, groups: [GROUP] })
  const root = new Scope()
  try {
    const { account } = await startOwnHost(root, home, sim)
    await account.use(qqAccount).selfId()
    const all = busyDay(MESSAGES + 100, Date.now() - DAY, 7)
    const day = all.slice(0, MESSAGES)

    async function summarise(added, focus) {
      for (const message of added)
        account.use(historyWriter).add({ ...message, selfId: sim.selfId, chat: groupChat(GROUP) })
      const steps = [toolCall('call_tool', { name: 'summarize_chat', arguments: { since: '30小时前', focus } }), '好了']
      model.otherwise = ({ tools }) => (tools.length > 0 ? steps.shift() : SUMMARY)
      const ended = new Promise((resolve) => account.use(turnTraces).on(resolve))
      sim.say({ groupId: GROUP, userId: OWNER, message: [atSegment(sim.selfId), textSegment(' 总结今天的聊天')] })
      const [call] = (await ended).calls
      if (!/2\d{3} 条消息/.test(call.result)) throw new Error(call.result)
      const requests = model.requests.splice(0)
      return {
        turn: sum(requests.map(inputOf)),
        parts: requests.filter(({ tools }) => tools.length === 0).map(inputOf),
      }
    }
    const first = await summarise(day)
    const again = await summarise(all.slice(MESSAGES).map((message) => ({ ...message, time: new Date() })))
    const focused = await summarise([], '火锅')

    const writer = account.use(transcriber)
    const words = sum(day.map((message) => countTokens(writer.content(message))))
    const pages = Array.from({ length: MESSAGES / PAGE }, (_, page) => day.slice(page * PAGE, (page + 1) * PAGE))
    const labels = (write) => (sum(pages.map((page) => countTokens(write(page)))) - words) / MESSAGES
    const listed = (skims) => labels((page) => writer.write(page, { timed: true, namesOnce: true, skims }))
    const quarter = sum(first.parts) / 4
    return [
      {
        name: '2,000 messages, the whole turn',
        value: first.turn,
        unit: 'tokens',
        baseline: '525,000 for 1,200',
        atMost: 40_000,
      },
      { name: `Of that, the ${first.parts.length} parts`, value: sum(first.parts), unit: 'tokens' },
      { name: 'The largest part', value: Math.max(...first.parts), unit: 'tokens', atMost: 6000 },
      { name: 'The parts again, 100 messages later', value: sum(again.parts), unit: 'tokens', atMost: quarter },
      { name: 'The whole turn again', value: again.turn, unit: 'tokens', atMost: 10_000 },
      { name: 'The parts again, with a focus', value: sum(focused.parts), unit: 'tokens', atMost: quarter },
      {
        name: 'Labels a message, for a summary',
        value: (sum(first.parts) - words) / MESSAGES,
        unit: 'tokens',
        baseline: RELEASED,
        atMost: RELEASED / 2,
      },
      {
        name: 'Labels a message, 100 read in a turn',
        value: listed(true),
        unit: 'tokens',
        baseline: RELEASED,
        atMost: RELEASED / 2,
      },
      { name: 'Labels a message, 100 with every id', value: listed(false), unit: 'tokens', baseline: RELEASED },
    ]
  } finally {
    await root.close()
    await close()
  }
}
