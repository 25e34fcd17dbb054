import { Failure, toFailure } from '../core/failure.ts'
import type { AnsweredCall, Message, Reply, TokenCount, ToolCall, UserMessage } from '../llm/messages.ts'
import { CallRunner, type Toolbox } from './calls.ts'

const DEFAULT_STEPS = 16
/** Steps in a row that only repeat earlier calls, after which the model is taken to be stuck. */
const STUCK_AFTER = 3
const LAST_STEP_NOTICE = '\n（步数已用完：不要再调用工具，现在就根据已有的信息作答）'
const TEXT_CALLS_FORGIVEN = 2
const TEXT_CALL_NOTICE =
  '\n（你刚才把工具调用写成了文字，它没有执行，那些话也没有发出。要做事就发起真正的工具调用；只是举例就放进反引号）'

export interface LoopHooks {
  /** Asks the model what comes after `messages`, which are this run's alone. */
  ask(messages: readonly Message[], step: number): Promise<Reply>
  tools: Toolbox
  /** What has arrived since the last step, if anything. */
  interjection?(): UserMessage | undefined | Promise<UserMessage | undefined>
  /** Why these closing words will not do, if so. The model is told and asked again, once in a run. */
  objection?(text: string): string | undefined
  /** Sees each message once it is complete. */
  onMessage?(message: Message): void
  maxSteps?: number
  /** Ends the run at once, as `aborted`. */
  signal: AbortSignal
}

export interface LoopResult {
  /** `answered`: the model stopped calling tools, or its `done` held. `ended`: a tool ended the run. */
  end: 'answered' | 'ended' | 'steps' | 'stuck' | 'aborted' | 'failed'
  /** The model's closing words. Empty unless `answered`. */
  text: string
  /** The opening message and all that followed. However the run ended, any provider accepts them. */
  messages: Message[]
  tokens: TokenCount
  steps: number
  failure?: Failure
}

/** Lets a model call tools until it answers. Never throws. */
export async function runLoop(opening: UserMessage, hooks: LoopHooks): Promise<LoopResult> {
  const { maxSteps = DEFAULT_STEPS, signal } = hooks
  const runner = new CallRunner(hooks.tools, signal)
  const messages: Message[] = []
  const tokens = { input: 0, cached: 0, output: 0 }
  let steps = 0
  let repeats = 0
  let textCalls = 0
  let hasObjected = false
  /** Tells the model what was wrong with a reply that was set aside. Neither is stored. */
  let notice = ''
  const add = (message: Message) => {
    messages.push(message)
    hooks.onMessage?.(message)
  }
  const finish = (end: LoopResult['end'], text = '') => ({ end, text, messages, tokens, steps })
  try {
    add(opening)
    while (steps < maxSteps) {
      signal.throwIfAborted()
      const isLast = steps === maxSteps - 1 || repeats === STUCK_AFTER - 1
      const reply = await hooks.ask(withNotice(messages, isLast ? LAST_STEP_NOTICE : notice), steps++)
      for (const kind of ['input', 'cached', 'output'] as const) tokens[kind] += reply.tokens[kind]
      if (reply.wroteCall) {
        if (++textCalls > TEXT_CALLS_FORGIVEN) throw cannotCall(reply)
        notice = TEXT_CALL_NOTICE
        continue
      }
      const mayObject: boolean = reply.message.calls.length === 0 && !hasObjected && !isLast
      notice = (mayObject && hooks.objection?.(reply.message.text)) || ''
      hasObjected ||= notice !== ''
      if (notice) continue
      const { calls, ends, closingWords, onlyRepeats } = await runner.run(reply.message.calls)
      if (reply.message.text || calls.length > 0) add({ ...reply.message, calls })
      if (calls.length === 0) return finish('answered', reply.message.text)
      if (closingWords) {
        add({ role: 'assistant', text: closingWords, calls: [] })
        return finish('answered', closingWords)
      }
      if (ends) return finish('ended')
      repeats = onlyRepeats ? repeats + 1 : 0
      if (repeats === STUCK_AFTER) return finish('stuck')
      const arrived = await hooks.interjection?.()
      if (arrived) add(arrived)
    }
    return finish('steps')
  } catch (error) {
    return signal.aborted ? finish('aborted') : { ...finish('failed'), failure: toFailure(error) }
  }
}

const cannotCall = ({ message }: Reply) =>
  new Failure('service', `${message.model} 一再把工具调用写成文字`, {
    hint: '换一个支持工具调用的模型；自己部署的，要打开服务端的工具调用解析',
  })

function withNotice(messages: readonly Message[], notice: string): readonly Message[] {
  const last = messages.at(-1)
  if (!last || !notice) return messages
  if (last.role === 'user') return messages.with(-1, { ...last, text: last.text + notice })
  const noted = (call: AnsweredCall, index: number, all: ToolCall[]) =>
    index === all.length - 1 ? { ...call, result: call.result + notice } : call
  return messages.with(-1, { ...last, calls: last.calls.map(noted) })
}
