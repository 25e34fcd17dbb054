import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { route } from '../../runtime/panel/route.ts'
import { registry } from '../../runtime/registry.ts'
import { Evaluation } from './evaluation.ts'
import { summarise } from './summary.ts'

/** The panel's latest evaluation. One runs at a time, since each spends the operator's tokens. */
class Latest {
  readonly #root: Scope
  #evaluation: Evaluation | undefined
  #running: Promise<void> | undefined
  #error: string | undefined

  constructor(root: Scope) {
    this.#root = root
    root.onClose(() => this.cancel())
  }

  start(model: string | undefined) {
    if (this.#running) throw new Failure('limit', '已经有一次评测在进行', { hint: '等它结束，或先取消' })
    this.#evaluation = new Evaluation(this.#root.use(configuration), this.#root.use(registry).catalog, { model })
    this.#error = undefined
    this.#running = this.#evaluation
      .run()
      .catch((error: unknown) => {
        this.#error = toFailure(error).explanation
      })
      .finally(() => (this.#running = undefined))
    return this.progress()
  }

  async cancel() {
    this.#evaluation?.cancel()
    await this.#running
    return this.progress()
  }

  /** Null before the first one. */
  progress() {
    const evaluation = this.#evaluation
    if (!evaluation) return null
    const { model, jobs, results } = evaluation
    const isRunning = this.#running !== undefined
    return { model, isRunning, jobCount: jobs.length, results, summary: summarise(evaluation), error: this.#error }
  }
}

const latest = sharedService('latest evaluation', (root) => new Latest(root))

export const evalRoutes = {
  'POST /eval': route({ model: z.string().optional() }, ({ model }, { root }) => root.use(latest).start(model)),
  'GET /eval': route({}, (_input, { root }) => root.use(latest).progress()),
  'POST /eval/cancel': route({}, (_input, { root }) => root.use(latest).cancel()),
}
