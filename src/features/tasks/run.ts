import { type LoopResult, runLoop } from '../../agent/loop.ts'
import { configuration } from '../../core/config.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { SECOND, zoneVariable } from '../../core/time.ts'
import type { Message } from '../../llm/messages.ts'
import { models } from '../../llm/models.ts'
import { addressGuard } from '../../net/guard.ts'
import { accountId } from '../../qq/account-id.ts'
import { outputs } from './outputs.ts'
import { earlierRuns, openingText, systemPrompt } from './prompt.ts'
import { sandboxChoice } from './sandbox/choice.ts'
import { connectNetwork, PROXY_ENVIRONMENT } from './sandbox/network.ts'
import type { SandboxSpec } from './sandbox/runner.ts'
import { Sandbox } from './sandbox/sandbox.ts'
import type { Task } from './task.ts'
import { type Ending, type Tasks, tasks } from './tasks.ts'
import { TASK_TOOLS, toolboxOn } from './toolbox.ts'
import { Workspace } from './workspace.ts'

/** How long a task that was stopped has to save its workspace. */
const GRACE = 8 * SECOND
/** Saves between steps are spaced so that they take at most 1/SAVING_SHARE of a task's time. */
const SAVING_SHARE = 10
const CHEAP_SAVE = SECOND / 4
const LONGEST_REPORT = 3000

/** One stretch of a task, from leaving the queue to its next question or its end, in a sandbox of its own. */
export class TaskRun {
  readonly #scope: Scope
  readonly #task: Task
  readonly #store: Tasks
  readonly #spec: SandboxSpec
  readonly #stopping = new AbortController()
  readonly #disconnecting = new AbortController()
  readonly #remarks: string[] = []
  #question: string | undefined
  #countedUntil = performance.now()
  #nextSave = 0

  constructor(scope: Scope, task: Task) {
    this.#scope = scope
    this.#task = task
    this.#store = scope.use(tasks)
    this.#spec = scope.use(sandboxChoice).spec
  }

  /** `signal` stops it, for a cancellation or a shutdown. Never throws. */
  async run(signal: AbortSignal): Promise<Ending> {
    const { id, milliseconds } = this.#task
    const { max_seconds } = this.#spec.settings
    const overtime = new Failure('limit', `运行超过了 ${max_seconds} 秒`)
    const timer = setTimeout(() => this.#stopping.abort(overtime), Math.max(0, max_seconds * SECOND - milliseconds))
    const unsubscribe = this.#store.changed.on(() => this.#store.find(id)?.isPrivate && this.#disconnecting.abort())
    const stop = () => this.#stopping.abort(signal.reason)
    signal.addEventListener('abort', stop)
    try {
      signal.throwIfAborted()
      const { status, report } = await this.#inSandbox()
      return { status, report: [report.slice(0, LONGEST_REPORT), ...this.#remarks].join('\n') }
    } catch (error) {
      if (signal.aborted) return { status: 'interrupted', report: '' }
      const failure = toFailure(this.#stopping.signal.reason ?? error)
      this.#scope.use(logger).warn(`后台任务 ${id} 没有完成`, failure)
      return { status: 'failed', report: [shownCause(failure), ...this.#remarks].join('\n') }
    } finally {
      clearTimeout(timer)
      unsubscribe()
      signal.removeEventListener('abort', stop)
    }
  }

  async #inSandbox(): Promise<Ending> {
    const { id } = this.#task
    const { signal } = this.#stopping
    const sandbox = await Sandbox.start(await this.#scope.use(sandboxChoice).choose(), this.#spec, signal)
    let grace: NodeJS.Timeout | undefined
    const closeSoon = () => {
      grace = setTimeout(() => void sandbox.close(), GRACE)
    }
    signal.addEventListener('abort', closeSoon)
    try {
      const workspace = new Workspace(sandbox, this.#store.folderOf(id), this.#spec.settings)
      await workspace.restore()
      const result = await this.#work(sandbox, workspace)
      sandbox.ended.throwIfAborted()
      await workspace
        .save()
        .catch((error: unknown) => this.#remarks.push(`工作目录没能保存：${shownCause(toFailure(error))}`))
      const delivered = workspace.outputs((remark) => this.#remarks.push(remark))
      await this.#scope.use(outputs).replace(id, delivered)
      return this.#endingOf(result)
    } finally {
      signal.removeEventListener('abort', closeSoon)
      clearTimeout(grace)
      await sandbox.close()
      this.#spend(0)
    }
  }

  async #work(sandbox: Sandbox, workspace: Workspace): Promise<LoopResult> {
    const scope = this.#scope
    const store = this.#store
    const { id, chat, creator, modelCalls } = this.#task
    const { settings } = this.#spec
    // A task that holds private data gets no network, so that it cannot send the data out.
    const isOnline = settings.network === 'public' && store.find(id)?.isPrivate === false
    if (isOnline) await connectNetwork(sandbox, scope.use(addressGuard), settings, this.#disconnecting.signal)

    const pausing = new AbortController()
    const signal = AbortSignal.any([this.#stopping.signal, sandbox.ended, pausing.signal])
    const groupId = chat?.type === 'group' ? chat.id : undefined
    const payer = { selfId: scope.use(accountId).known, userId: creator.userId, groupId }
    const env = {
      TZ: zoneVariable(scope.use(configuration).read(coreSettings).timezone),
      ...(isOnline && PROXY_ENVIRONMENT),
    }
    const system = systemPrompt(settings, isOnline)
    const earlier = earlierRuns(store.transcript(id).map(({ message }) => message))
    let prefer: string | undefined
    const ask = async (messages: readonly Message[]) => {
      this.#spend(1)
      const prompt = { system, tools: TASK_TOOLS, messages: [...earlier, ...messages] }
      const reply = await scope.use(models).reply('chat', prompt, { payer, signal, prefer })
      prefer = reply.message.model
      return reply
    }
    const onQuestion = (question: string) => {
      this.#question = [this.#question, question].filter(Boolean).join('\n')
    }
    const interjection = async () => {
      if (this.#question !== undefined) pausing.abort()
      if (signal.aborted) return undefined
      await this.#saveNowAndThen(workspace)
      const text = store.takeInbox(id)
      return text ? { role: 'user' as const, text } : undefined
    }
    return runLoop(
      { role: 'user', text: openingText(store.takeInbox(id), earlier.length > 0) },
      {
        ask,
        tools: toolboxOn({ sandbox, env, signal, onQuestion }),
        interjection,
        onMessage: (message) => message.role === 'assistant' && store.record(id, message),
        maxSteps: settings.max_model_calls - modelCalls,
        signal,
      },
    )
  }

  /** Saves the workspace between steps, so that a crash or the memory limit does not lose the whole run. */
  async #saveNowAndThen(workspace: Workspace): Promise<void> {
    const started = performance.now()
    if (started < this.#nextSave) return
    // The save at the end of the run reports any lasting trouble.
    await workspace.save().catch(() => {})
    const taken = performance.now() - started
    this.#nextSave = started + Math.max(0, taken - CHEAP_SAVE) * SAVING_SHARE
  }

  #endingOf({ end, text, failure }: LoopResult): Ending {
    if (end === 'answered' && !text) return { status: 'failed', report: '模型停下了，但什么都没说，不知道做完了没有' }
    if (end === 'answered') return { status: 'done', report: text }
    this.#stopping.signal.throwIfAborted()
    if (failure) throw failure
    const { max_model_calls } = this.#spec.settings
    const hasCallsLeft = (this.#store.find(this.#task.id)?.modelCalls ?? 0) < max_model_calls
    if (this.#question !== undefined && hasCallsLeft) return { status: 'waiting_input', report: this.#question }
    throw new Failure('limit', end === 'stuck' ? '模型一直在重复无效的调用' : `用完了 ${max_model_calls} 次模型请求`)
  }

  #spend(modelCalls: number): void {
    const now = performance.now()
    this.#store.spend(this.#task.id, modelCalls, now - this.#countedUntil)
    this.#countedUntil = now
  }
}

/** A provider's words, or a path on the host, are for the log and not for a group. */
function shownCause({ kind, message }: Failure): string {
  return kind === 'limit' ? message : '模型或沙箱出了问题，详情见日志'
}
