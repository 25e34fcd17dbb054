import { Emitter } from '../core/emitter.ts'
import { type Disposer, port } from '../core/scope.ts'
import type { Validation } from '../core/validate.ts'
import type { Caller } from './caller.ts'
import { hasTrait, type NamedTool, type ToolEntry } from './catalog.ts'
import { higherRole } from './roles.ts'
import type { ToolDefinition } from './tool.ts'
import type { Trait } from './traits.ts'

/** The built-in tools. The build writes this as data, so that listing and searching load no tool code. */
export interface Catalog {
  entries: ToolEntry[]
  load(entry: ToolEntry): Promise<ToolDefinition>
  /** The serialised search index over `entries`. */
  searchIndex(): string
}

/** A tool's code. One that is described by JSON Schema brings a `validate` that stands in for its `input`. */
export interface ToolCode extends Omit<ToolDefinition, 'category'> {
  validate?(input: unknown, caller: Caller): Promise<Validation<unknown>>
}

/** A tool in a caller's fixed list may change the code that runs, for that name alone. */
export interface AdaptedTool extends NamedTool {
  adapt?(code: ToolCode): ToolCode
}

/** The tools of an external service, which are unknown until it starts. It is started only when they are wanted. */
export interface AwaitedTools {
  /** What all their names start with. */
  prefix: string
  /** What the policy would see of one of them, at its most harmless. */
  standIn(name: string): NamedTool
  /** Gives them a few seconds to arrive. Never rejects. */
  invite(): Promise<void>
  /** Waits until they are there, or throws why they are not. */
  require(caller: Caller): Promise<void>
}

/** Safeguards that a replacement inherits from the built-in tool. */
const INHERITED_TRAITS: Trait[] = ['locked', 'credential', 'local files', 'private', 'confirm', 'unlogged']

/** Every tool by each of its names: the built-in ones, and those added while running. */
export class Registry {
  readonly catalog: Catalog
  readonly changed = new Emitter()
  /** Sources of added tools put their reload here. Each resolves to a line that reports the result. */
  readonly reloaders = new Set<() => Promise<string>>()
  readonly awaited = new Set<AwaitedTools>()
  readonly #builtin = new Map<string, NamedTool>()
  readonly #added = new Map<string, NamedTool>()
  readonly #addedEntries = new Set<ToolEntry>()
  readonly #definitions = new WeakMap<ToolEntry, ToolCode>()

  constructor(catalog: Catalog) {
    this.catalog = catalog
    for (const entry of catalog.entries) {
      assertFree(this.#builtin, entry)
      for (const form of entry.forms) this.#builtin.set(form.name, { entry, form })
    }
  }

  get entries(): ToolEntry[] {
    return [...this.catalog.entries, ...this.#addedEntries]
  }

  get names(): string[] {
    return [...new Set([...this.#builtin.keys(), ...this.#added.keys()])]
  }

  find(name: string): NamedTool | undefined {
    return this.#added.get(name) ?? this.#builtin.get(name)
  }

  /** The names that still lead to this entry. An added tool may have taken one over. */
  namedTools(entry: ToolEntry): NamedTool[] {
    return entry.forms.flatMap(({ name }) => this.find(name) ?? []).filter((tool) => tool.entry === entry)
  }

  /** The built-in tool that an added tool of this name stands in for. */
  builtin(name: string): NamedTool | undefined {
    return this.#builtin.get(name)
  }

  /** Adds a tool. One that takes a built-in's name keeps at least that tool's role, and its safeguards. */
  add(given: ToolEntry, definition: ToolCode): Disposer {
    assertFree(this.#added, given)
    const replaced = given.forms.flatMap(({ name }) => this.#builtin.get(name)?.entry ?? [])
    if (replaced.some(({ traits }) => traits.includes('core'))) throw new Error(`${given.name} 是核心工具，不能被替换`)
    const entry: ToolEntry = {
      ...given,
      role: replaced.map(({ role }) => role).reduce(higherRole, given.role),
      effect: replaced.some(({ effect }) => effect === 'destructive') ? 'destructive' : given.effect,
      traits: [...given.traits, ...INHERITED_TRAITS.filter((trait) => replaced.some((old) => hasTrait(old, trait)))],
    }
    for (const form of entry.forms) this.#added.set(form.name, { entry, form })
    this.#addedEntries.add(entry)
    this.#definitions.set(entry, definition)
    this.changed.emit()
    return () => {
      if (!this.#addedEntries.delete(entry)) return
      for (const { name } of entry.forms) this.#added.delete(name)
      this.changed.emit()
    }
  }

  /** The tool's code, if it has been loaded. */
  loaded(entry: ToolEntry): ToolCode | undefined {
    return this.#definitions.get(entry)
  }

  async load(entry: ToolEntry): Promise<ToolCode> {
    const definition = this.loaded(entry) ?? (await this.catalog.load(entry))
    this.#definitions.set(entry, definition)
    return definition
  }

  /** Call before listing or searching: brings in the awaited tools that could be among those wanted. */
  async gather(isWanted: (tool: NamedTool) => boolean = () => true): Promise<void> {
    const wanted = [...this.awaited].filter((tools) => isWanted(tools.standIn(tools.prefix)))
    await Promise.all(wanted.map((tools) => tools.invite()))
  }

  reload(): Promise<string[]> {
    return Promise.all([...this.reloaders].map((reload) => reload()))
  }
}

function assertFree(taken: Map<string, NamedTool>, entry: ToolEntry): void {
  const clash = entry.forms.find(({ name }) => taken.has(name))
  if (clash) throw new Error(`工具名 ${clash.name} 重复了`)
}

export const registry = port<Registry>('registry')
