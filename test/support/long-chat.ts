import { exchanges } from '../../src/conversation/exchanges.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { GROUP, testChat } from './chat.ts'
import type { ModelRequest } from './model-protocols.ts'
import type { Answer } from './model-server.ts'

type Given = Exclude<Answer, (request: ModelRequest) => unknown>

const isForSummary = ({ tools }: ModelRequest) => tools.length === 0

/** A chat with a small window. Its summarising model forges a label, and repeats every 暗号 with the next few characters. */
export async function longChat(history_tokens = 1000) {
  const host = await testChat({
    config: { chat: { history_tokens }, groups: { [GROUP]: { hourly_messages: 10_000 } } },
  })
  const store = host.account.use(exchanges)
  const steps: Given[] = []
  /** `before` runs first, and may give the answer instead. */
  const summariser: { before?: () => Promise<Given | undefined> } = {}
  host.model.otherwise = async (request) => {
    if (!isForSummary(request)) return steps.shift() ?? '知道了'
    return (await summariser.before?.()) ?? `【#1 主人】 ${[...new Set(request.last?.match(/暗号\S{2,4}/g))].join(' ')}`
  }
  let strangers = 21000
  const talk = (userId: number, text: string, ...answers: Given[]) => {
    steps.push(...answers)
    return host.ask(userId, text)
  }
  return {
    ...host,
    summariser,
    talk,
    script: (...answers: Given[]) => steps.push(...answers),
    /** Turns of about 200 tokens. Each has a new speaker by default, or the bot would take them for another bot. */
    async chatter(count: number, { userId = 0, waits = true } = {}) {
      for (let turn = 0; turn < count; turn++) {
        await talk(userId || strangers++, `第${turn}句${'闲聊'.repeat(90)}`)
        if (waits) await host.until(() => store.dueForSummary(groupChat(GROUP)).length === 0)
      }
    },
    history: (userId?: number) => JSON.stringify(store.load(groupChat(GROUP), userId)),
    summaryRequests: () => host.model.requests.filter(isForSummary),
    turnRequests: () => host.model.requests.filter((request) => !isForSummary(request)),
  }
}
