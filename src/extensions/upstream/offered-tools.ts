import { createHash } from 'node:crypto'
import type { Tool } from '@modelcontextprotocol/client'
import * as z from 'zod'
import { messageOf } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import type { Disposer } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import type { NamedTool, ToolEntry, ToolForm } from '../../runtime/catalog.ts'
import type { Registry, ToolCode } from '../../runtime/registry.ts'
import { foreignForm, SchemaInput } from '../../runtime/schema-input.ts'
import type { Effect } from '../../runtime/traits.ts'
import type { ServiceSettings } from './settings.ts'

const LONGEST_NAME = 64
/** The service's own timeout comes first. This one allows for a reconnection and a second try besides. */
const SPARE_MS = 60 * SECOND

export type CallTool = (tool: Tool, args: Record<string, unknown>, signal: AbortSignal) => Promise<unknown>

export const prefixOf = (service: string) => `mcp__${service}__`

/** A name that every provider takes. It depends on the tool's own name alone, so it never shifts to another tool. */
export function portableName(service: string, tool: string): string {
  const full = prefixOf(service) + tool
  if (full.length <= LONGEST_NAME && /^[\w-]+$/.test(full)) return full
  const digest = createHash('sha256').update(tool, 'utf16le').digest('hex').slice(0, 8)
  return `${full.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME - digest.length - 1)}_${digest}`
}

export function effectOf({ annotations }: Tool): Effect {
  if (annotations?.readOnlyHint === true) return 'read'
  return annotations?.destructiveHint === true ? 'destructive' : 'write'
}

function entryOf(forms: ToolEntry['forms'], { role, groups }: ServiceSettings, details: Partial<ToolEntry>): ToolEntry {
  const plain = { keywords: [], traits: [], needs: {}, unsupportedOn: [] }
  return { name: forms[0].name, source: 'external', effect: 'read', role, groups, forms, ...plain, ...details }
}

export function standIn(name: string, settings: ServiceSettings): NamedTool {
  const form: ToolForm = { name, category: 'external', description: '', schema: {}, chatDefaults: [] }
  return { entry: entryOf([form], settings, {}), form }
}

/** One service's tools in the registry. */
export class OfferedTools {
  /** The tools that were left out, each with the reason. */
  problems: string[] = []
  readonly #registry: Registry
  readonly #service: string
  readonly #call: CallTool
  readonly #offered = new Map<string, { tool: Tool; fingerprint: string; withdraw: Disposer }>()

  constructor(registry: Registry, service: string, call: CallTool) {
    this.#registry = registry
    this.#service = service
    this.#call = call
  }

  get tools(): Tool[] {
    return [...this.#offered.values()].map(({ tool }) => tool)
  }

  find(name: string): Tool | undefined {
    return this.#offered.get(name)?.tool
  }

  /** Offers exactly these tools. One that has not changed keeps its place. */
  replace(listed: unknown[], settings: ServiceSettings): void {
    const terms = JSON.stringify([settings.role, settings.groups, settings.timeout_seconds])
    const wanted = new Map<string, { tool: Tool; fingerprint: string }>()
    this.problems = []
    for (const tool of listed) {
      if (!isRecord(tool) || typeof tool.name !== 'string' || !tool.name) this.problems.push('有一个工具没有名字')
      else if (wanted.has(tool.name)) this.problems.push(`${tool.name}：名字重复，只用第一个`)
      else wanted.set(tool.name, { tool: tool as Tool, fingerprint: terms + JSON.stringify(tool) })
    }
    for (const [name, { fingerprint, withdraw }] of this.#offered) {
      if (wanted.get(name)?.fingerprint === fingerprint) continue
      withdraw()
      this.#offered.delete(name)
    }
    for (const [name, { tool, fingerprint }] of wanted) {
      try {
        if (!this.#offered.has(name))
          this.#offered.set(name, { tool, fingerprint, withdraw: this.#add(tool, settings) })
      } catch (error) {
        this.problems.push(`${name}：${messageOf(error)}`)
      }
    }
  }

  #add(tool: Tool, settings: ServiceSettings): Disposer {
    if (tool.execution?.taskSupport === 'required') throw new Error('只能作为 MCP 任务（tasks）调用，baibao 不支持')
    const [name, spelt] = [portableName(this.#service, tool.name), prefixOf(this.#service) + tool.name]
    const texts = [tool.description, tool.title, tool.annotations?.title].filter((text) => typeof text === 'string')
    const description = texts.find(Boolean) ?? tool.name
    const form = foreignForm({ name, category: 'external', description, chatDefaults: [] }, tool.inputSchema ?? {})
    const isClosedWorld = settings.transport.type === 'stdio' && tool.annotations?.openWorldHint === false
    const entry = entryOf(name === spelt ? [form] : [form, { ...form, name: spelt }], settings, {
      effect: effectOf(tool),
      keywords: texts.filter((text) => text !== description),
      traits: isClosedWorld ? [] : ['sends query'],
    })
    const input = new SchemaInput(form.schema)
    const code: ToolCode = {
      ...entry,
      description,
      input: z.unknown(),
      timeoutMs: 2 * settings.timeout_seconds * SECOND + SPARE_MS,
      validate: (args) => input.validate(args),
      prepare(_args, plan) {
        // Read from this machine in a private chat, the result is private, so sending it out needs confirmation.
        if (isClosedWorld && plan.caller.chat?.type === 'private') plan.result.markPrivate()
      },
      run: (args, { signal }) => this.#call(tool, args as Record<string, unknown>, signal),
    }
    return this.#registry.add(entry, code)
  }
}
