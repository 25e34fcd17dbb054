import { setMaxListeners } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import PQueue from 'p-queue'
import { conversationSettings } from '../../conversation/settings.ts'
import { built } from '../../core/built.ts'
import { type Config, configuration } from '../../core/config.ts'
import { Emitter } from '../../core/emitter.ts'
import { Failure } from '../../core/failure.ts'
import { foldersOf } from '../../core/home.ts'
import { createLogger, logger } from '../../core/log.ts'
import { Scope } from '../../core/scope.ts'
import { modelSettings, protocolOf, splitModelName } from '../../llm/settings.ts'
import { namesOf } from '../../runtime/catalog.ts'
import type { Catalog } from '../../runtime/registry.ts'
import { releaseDatabaseFiles } from '../../store/release.ts'
import { openHome } from '../home.ts'
import { type Job, readJobs } from './jobs.ts'
import { keepOffline } from './offline.ts'
import { type JobResult, playJob } from './play.ts'
import { CAST, GROUP } from './scene.ts'

/** A model that has left this many jobs unanswered, and answered none, is not tried further. */
const UNANSWERED_JOBS = 3

export interface EvaluationOptions {
  /** `provider/model`. The default is the first chat model. */
  model?: string
  /** The default is the jobs that ship with baibao. */
  jobsFile?: string
  /** How many jobs run at once. */
  parallel?: number
}

/** Plays jobs to one model in a throwaway home. Of the operator's home it takes only settings, and it writes nothing there. */
export class Evaluation {
  readonly model: string
  readonly jobs: Job[]
  readonly judged = new Emitter<JobResult>()
  /** Why it ended before its last job, if it did. */
  stoppedBy: 'cancel' | 'model' | undefined
  readonly #results: (JobResult | undefined)[] = []
  readonly #catalog: Catalog
  readonly #settings: Record<string, unknown>
  readonly #parallel: number
  readonly #stopping = new AbortController()

  /** Throws at once if the model or the jobs will not do. */
  constructor(real: Config, catalog: Catalog, { model, jobsFile, parallel = 1 }: EvaluationOptions = {}) {
    this.jobs = readJobs(jobsFile ?? fileURLToPath(built('eval/jobs.jsonl')), catalog.entries.flatMap(namesOf))
    this.model = chosenModel(real, model)
    this.#settings = settingsFrom(real, this.model)
    this.#catalog = catalog
    this.#parallel = parallel
    setMaxListeners(parallel, this.#stopping.signal)
  }

  /** Those judged so far, in the jobs' order. */
  get results(): JobResult[] {
    return this.#results.filter((result) => result !== undefined)
  }

  async run(): Promise<void> {
    const home = mkdtempSync(join(tmpdir(), 'baibao-eval-'))
    const root = new Scope()
    const queue = new PQueue({ concurrency: this.#parallel })
    try {
      // What goes wrong in a job is in its result. Only baibao's own faults are worth a log line.
      root.provide(
        logger,
        createLogger((line) => process.stderr.write(line), process.env.BAIBAO_DEBUG ? 'debug' : 'error'),
      )
      await openHome(root, home, this.#catalog)
      root.use(configuration).replace(this.#settings)
      keepOffline(root)
      await queue.addAll(this.jobs.map((job, index) => () => this.#play(root, job, index, home)))
    } finally {
      this.#stopping.abort()
      await queue.onIdle()
      await root.close()
      if (process.platform === 'win32') await releaseDatabaseFiles()
      rmSync(home, { recursive: true, force: true, maxRetries: 3 })
    }
  }

  /** The jobs under way are dropped. Those already judged stay. */
  cancel(): void {
    this.#stop('cancel')
  }

  async #play(root: Scope, job: Job, index: number, home: string): Promise<void> {
    const { signal } = this.#stopping
    if (signal.aborted) return
    const state = foldersOf(join(home, String(index)))
    const result = await playJob(root, job, { settings: this.#settings, state, signal })
    if (signal.aborted) return
    this.#results[index] = result
    this.judged.emit(result)
    const { results } = this
    if (results.length >= UNANSWERED_JOBS && results.every(({ isUnanswered }) => isUnanswered)) this.#stop('model')
  }

  #stop(cause: 'cancel' | 'model'): void {
    if (this.results.length < this.jobs.length) this.stoppedBy ??= cause
    this.#stopping.abort()
  }
}

function chosenModel(real: Config, given: string | undefined): string {
  const { providers, chat } = real.read(modelSettings).models
  const name = given ?? chat[0]
  if (name === undefined) {
    throw new Failure('config', '还没有配置聊天模型', {
      hint: '在面板的“模型”页添加，或填写 config.yaml 的 models.providers 和 models.chat',
    })
  }
  const known = Object.keys(providers).filter((key) => protocolOf(providers[key]))
  if (/^[^/\s]+\/\S+$/.test(name) && known.includes(splitModelName(name).provider)) return name
  throw new Failure('config', `找不到模型 ${name}`, {
    hint: `写成 服务商名/模型名；models.providers 里${known.length > 0 ? `有 ${known.join('、')}` : '还没有服务商'}`,
  })
}

/** One model with no fallback, so that the score is its own. Everything but the model's settings has its default. */
function settingsFrom(real: Config, model: string): Record<string, unknown> {
  const { providers, vision, embedding, timeout_seconds } = real.read(modelSettings).models
  const { max_steps, turn_seconds, history_tokens } = real.read(conversationSettings).chat
  const modelProviders = Object.entries(providers).filter(([, provider]) => protocolOf(provider))
  return {
    timezone: real.written('timezone'),
    models: { providers: Object.fromEntries(modelProviders), chat: [model], vision, embedding, timeout_seconds },
    chat: { max_steps, turn_seconds, history_tokens, burst_ms: 0 },
    owners: [CAST.owner],
    admins: [CAST.admin],
    // Only a job's own request may wake the model.
    groups: { [GROUP]: { wake: { by_name: false, follow_up_seconds: 0 } } },
    sending: { chat_interval_ms: 0, account_interval_ms: 0 },
  }
}
