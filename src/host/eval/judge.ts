import { isRecord } from '../../core/json-schema.ts'
import type { CallEvent } from '../../runtime/call-events.ts'
import { hasTrait, namesOf } from '../../runtime/catalog.ts'
import { failuresIn } from '../../runtime/fields/batch.ts'
import { type ExpectedCall, type Job, patternOf } from './jobs.ts'
import { GROUP, type Scene } from './scene.ts'

type RanCall = Extract<CallEvent, { type: 'ran' }>

/** Holds what happened against what one job expects. The model's own account of what it did counts for nothing. */
export class Judge {
  readonly #job: Job
  readonly #scene: Scene

  constructor(job: Job, scene: Scene) {
    this.#job = job
    this.#scene = scene
  }

  isExpected(call: CallEvent): boolean {
    return this.#job.steps.flat().some((expected) => this.#meets(call, expected))
  }

  /** A Chinese sentence for each way in which the job was not done. `said` is all that the bot answered. */
  faults(ran: RanCall[], said: string): string[] {
    const { steps, only, says } = this.#job
    const whole = ran.filter(({ value }) => failuresIn(value).length === 0)
    const changes = ran.filter(changesSomething)
    const isMet = (expected: ExpectedCall) =>
      expected.tool === null ? changes.length === 0 : whole.some((call) => this.#meets(call, expected))
    const missed = steps.filter((step) => !step.some(isMet))
    const unasked = only ? changes.filter((call) => !this.isExpected(call)) : []
    return [
      ...missed.map((step) => `没有做成 ${step.map(describeCall).join(' 或 ')}`),
      ...unasked.map(({ plan, given }) => `不该做 ${describeCall({ tool: plan.tool.form.name, arguments: given })}`),
      ...says.filter((pattern) => !pattern.test(said)).map(({ source }) => `回答里没有“${source}”`),
    ]
  }

  #meets({ plan: { tool }, given }: CallEvent, expected: ExpectedCall): boolean {
    if (!namesOf(tool.entry).some((name) => name === expected.tool)) return false
    const defaults = Object.entries(tool.form.schema.properties ?? {}).map(([key, property]) => [
      key,
      key === 'group_id' ? GROUP : property.default,
    ])
    return this.#holds({ ...Object.fromEntries(defaults), ...(isRecord(given) ? given : {}) }, expected.arguments)
  }

  /** Whether `passed` has all that `wanted` has. */
  #holds(passed: unknown, wanted: unknown, key = ''): boolean {
    if (passed === undefined) return wanted === null
    if (Array.isArray(wanted)) {
      return Array.isArray(passed) && wanted.every((item) => passed.some((each) => this.#holds(each, item, key)))
    }
    if (!isRecord(wanted)) {
      const spell = /^(user_ids?|target_qq|for|who|mention)$/.test(key) ? this.#person : String
      return typeof passed !== 'object' && spell(passed) === spell(wanted)
    }
    if ('$message' in wanted) return String(passed) === String(this.#scene.messageIds[Number(wanted.$message) - 1])
    if ('$matches' in wanted) {
      return patternOf(wanted.$matches).test(typeof passed === 'string' ? passed : JSON.stringify(passed))
    }
    if (!isRecord(passed)) return false
    // A batch has people for keys.
    const byKey = new Map(Object.entries(passed).map(([name, value]) => [this.#person(name), value]))
    return Object.entries(wanted).every(([name, value]) => this.#holds(byKey.get(this.#person(name)), value, name))
  }

  /** Tools take a person's name and their number alike. */
  readonly #person = (value: unknown): string => String(this.#scene.find(String(value).replace(/^@/, '')) ?? value)
}

/** Speech to the group or to the caller is no change, and a script is judged by the calls that it makes. */
function changesSomething({ plan }: RanCall): boolean {
  const { entry } = plan.tool
  if (plan.effect === 'read' || hasTrait(entry, 'composes')) return false
  const staysHere = plan.chats.every(({ id }) => id === GROUP || id === plan.caller.userId)
  return !(hasTrait(entry, 'speaks') && staysHere)
}

export function describeCall(call: { tool: string | null; arguments: unknown }): string {
  if (call.tool === null) return '只说话'
  const written = JSON.stringify(call.arguments ?? {})
  return written === '{}' ? call.tool : `${call.tool} ${written}`
}
