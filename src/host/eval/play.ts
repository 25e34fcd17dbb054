import { type TurnEnded, type TurnEvent, turnEvents } from '../../conversation/turn-events.ts'
import { Config, configuration } from '../../core/config.ts'
import type { Folders } from '../../core/home.ts'
import { isRecord } from '../../core/json-schema.ts'
import { Scope } from '../../core/scope.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { oneLine, shortened } from '../../core/text.ts'
import { SECOND } from '../../core/time.ts'
import type { TokenCount } from '../../llm/messages.ts'
import { models } from '../../llm/models.ts'
import { qqAccount } from '../../qq/account.ts'
import { QQ } from '../../qq/qq.ts'
import { plainText } from '../../qq/segments.ts'
import { type CallEvent, callEvents } from '../../runtime/call-events.ts'
import { simulate, startAccount } from '../accounts.ts'
import type { Job } from './jobs.ts'
import { describeCall, Judge } from './judge.ts'
import { MeteredModels } from './metered-models.ts'
import { simulatorHosts } from './offline.ts'
import { Scene } from './scene.ts'

const WAKES_WITHIN = 10 * SECOND
const LONGEST_LINE = 300
const UNFINISHED: Partial<Record<TurnEnded['end'], string>> = {
  steps: '用完了步数还没有答完',
  stuck: '反复做同一件事，被停下了',
  aborted: '没有在时限内答完',
}

export interface JobResult {
  name: string
  kind: string | undefined
  /** What the caller said. */
  say: string
  passed: boolean
  /** Why it did not pass, in Chinese. */
  faults: string[]
  /** What the model did, a Chinese line for each step. */
  transcript: string[]
  /** No request of it got an answer, so it says nothing about the model's ability. */
  isUnanswered: boolean
  requests: number
  tokens: TokenCount
  /** From the caller's message to the end of the bot's turn. */
  milliseconds: number
}

/** Plays one job on a simulator, an account and a database of its own. Aborting ends it as failed. */
export async function playJob(
  root: Scope,
  job: Job,
  { settings, state, signal }: { settings: Record<string, unknown>; state: Folders; signal: AbortSignal },
): Promise<JobResult> {
  const account = new Scope(root)
  try {
    const window = job.history_tokens === undefined ? {} : { history_tokens: job.history_tokens }
    const chat = { ...(isRecord(settings.chat) && settings.chat), ...window }
    account.provide(configuration, new Config({ ...settings, chat }))
    const meter = new MeteredModels(account)
    account.provide(models, meter)
    const { simulator, connection } = await simulate(account, state)
    const { host } = new URL(simulator.httpUrl)
    root.use(simulatorHosts).add(host)
    account.onClose(() => root.use(simulatorHosts).delete(host))
    const scene = new Scene(simulator, job)
    await startAccount(account, connection, true)
    await Promise.all([account.use(qqAccount).selfId(), account.use(qqAccount).implementation()])
    scene.set()
    // The answer to a call comes after the events on the socket, so by then they have been heard.
    await new QQ(account.use(qqAccount)).api.getStatus()

    const judge = new Judge(job, scene)
    for (const text of job.earlier) {
      await meter.settled()
      await watchTurn(
        account,
        signal,
        () => scene.address(text),
        () => scene.reply('取消'),
      )
    }
    await meter.settled()
    const started = performance.now()
    const turn = await watchTurn(
      account,
      signal,
      () => scene.address(job.say, job.quote),
      (proposed) => scene.reply(proposed.every((call) => judge.isExpected(call)) ? '确认' : '取消'),
    )
    const milliseconds = Math.round(performance.now() - started)

    const faults = judge.faults(turn.ran, answerIn(turn.events))
    const breakdown = breakdownOf(turn.events)
    // Doing nothing passes only as the model's own choice. A call that succeeded has happened however the turn ended.
    if (breakdown && (faults.length > 0 || !turn.ran.some((call) => judge.isExpected(call)))) faults.unshift(breakdown)
    return {
      name: job.name,
      kind: job.kind,
      say: job.say,
      passed: faults.length === 0,
      faults: faults.map(asLine),
      transcript: turn.events.flatMap(describeEvent).map(asLine),
      isUnanswered: meter.requests > 0 && meter.answers === 0,
      requests: meter.requests,
      tokens: meter.tokens,
      milliseconds,
    }
  } finally {
    await account.close()
  }
}

/** Does what wakes the bot, and gathers all that happens until that turn is over. */
async function watchTurn(account: Scope, signal: AbortSignal, wake: () => void, answer: (about: CallEvent[]) => void) {
  const events: TurnEvent[] = []
  const ran: Extract<CallEvent, { type: 'ran' }>[] = []
  const proposed: CallEvent[] = []
  const watch = new Scope()
  await new Promise<unknown>((finish) => {
    if (signal.aborted) return finish(undefined)
    const unwoken = setTimeout(finish, WAKES_WITHIN)
    signal.addEventListener('abort', finish)
    watch.onClose(() => clearTimeout(unwoken))
    watch.onClose(() => signal.removeEventListener('abort', finish))
    watch.onClose(account.use(callEvents).on((call) => (call.type === 'ran' ? ran.push(call) : proposed.push(call))))
    watch.onClose(
      account.use(turnEvents).on((event) => {
        events.push(event)
        if (event.type === 'started') clearTimeout(unwoken)
        else if (event.type === 'question') answer(proposed.splice(0))
        else if (event.type === 'ended') finish(undefined)
      }),
    )
    wake()
  }).finally(() => watch.close())
  return { events, ran }
}

function breakdownOf(events: TurnEvent[]): string | undefined {
  const ended = events.find((event) => event.type === 'ended')
  if (!ended) return '这句话没有交给模型（以 # 开头的命令不经过模型）'
  return ended.failure && ended.end === 'failed' ? `模型请求失败：${ended.failure.explanation}` : UNFINISHED[ended.end]
}

/** The bot's messages, without the host's questions. */
function answerIn(events: TurnEvent[]): string {
  return events
    .flatMap((event, index) => (event.type === 'spoke' && !isQuestion(events, index) ? textOf(event) : []))
    .join('\n')
}

/** A question is announced just after the message that carried it. */
const isQuestion = (events: TurnEvent[], index: number) => events[index + 1]?.type === 'question'

const textOf = ({ message }: Extract<TurnEvent, { type: 'spoke' }>) => plainText(message.segments) || '（非文字消息）'

function describeEvent(event: TurnEvent, index: number, events: TurnEvent[]): string[] {
  switch (event.type) {
    case 'call': {
      const { name: tool, arguments: args, outcome, result } = event.call
      return [`调用 ${describeCall({ tool, arguments: args })} → ${outcome === 'ok' ? '成功' : result}`]
    }
    case 'question':
      return [`baibao 问：${event.text}`]
    case 'answer':
      return [event.isConfirmed ? '回答：确认' : '回答：取消，因为那不是这道题要做的事']
    case 'spoke':
      return isQuestion(events, index) ? [] : [`说：${textOf(event)}`]
    default:
      return []
  }
}

const asLine = (text: string) => shortened(oneLine(maskSecrets(text)).replace(/\p{Cc}/gu, ''), LONGEST_LINE)
