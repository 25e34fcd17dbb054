import { Failure } from '../../../core/failure.ts'
import { type Quirks, USUAL_QUIRKS } from './quirks.ts'

/** Whether an implementation that we do not know is trusted with each. It is not where a mistake would go unseen. */
const EXTRAS = {
  'mface segment': true,
  'share segment': true,
  'location segment': true,
  'xml segment': true,
  'flash segment': false,
  'keyboard segment': false,
  'tts segment': false,
  'poke segment': false,
  'mutes in member records': true,
}

/** What not every implementation offers, and is no action. A tool names one in `needs` as it would an action. */
export type Extra = keyof typeof EXTRAS

export interface DeclaredAction {
  /** Each is a type, then `(min..max)` if it is bounded, `!` if it is required and `=default`. `any` is unchecked. */
  params: Record<string, string>
  /** It is registered, but always fails, does nothing or returns a constant. */
  stub?: boolean
}

export interface DialectDefinition<Name extends string = string> {
  name: Name
  label: string
  /** What `get_version_info` calls it, and a pattern that fits its other releases too. */
  appName: string
  recognisedBy: RegExp
  /** The source from which the rest was read. */
  source: { repository: string; version: string; commit: string }
  actions: Record<string, DeclaredAction | undefined>
  extras: Extra[]
  quirks: Partial<Quirks>
  /** What differs in a later release than `source`. */
  laterQuirks?(majorVersion: number): Partial<Quirks>
}

export function defineDialect<const Name extends string>(definition: DialectDefinition<Name>): DialectDefinition<Name> {
  return definition
}

/** What one OneBot implementation offers. Without a definition, it is assumed to have every action. */
export class Dialect {
  readonly name: string | undefined
  readonly label: string
  readonly quirks: Quirks
  readonly #definition: DialectDefinition | undefined

  constructor(definition?: DialectDefinition, version = '') {
    const later = definition?.laterQuirks?.(Number(/\d+/.exec(version)))
    this.name = definition?.name
    this.label = definition?.label ?? '当前协议端'
    this.quirks = { ...USUAL_QUIRKS, ...(definition?.quirks ?? { messageIds: 'unproven' }), ...later }
    this.#definition = definition
  }

  /** Whether it has an action, or an `Extra`. */
  has(action: string): boolean {
    if (isExtra(action)) return this.#definition?.extras.includes(action) ?? EXTRAS[action]
    if (!this.#definition) return true
    const { actions } = this.#definition
    return Object.hasOwn(actions, action) && !actions[action]?.stub
  }

  /** The first of several actions for one job that this implementation has. */
  pick<Action extends string>(...actions: [Action, ...Action[]]): Action {
    const action = actions.find((candidate) => this.has(candidate))
    if (action) return action
    throw new Failure('unsupported', `${this.label} 没有 ${actions[0]} 功能`)
  }
}

const isExtra = (name: string): name is Extra => Object.hasOwn(EXTRAS, name)
