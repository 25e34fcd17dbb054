import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { type Caller, restrict } from '../../../runtime/caller.ts'
import type { NamedTool, ToolEntry, ToolForm } from '../../../runtime/catalog.ts'
import { toForm } from '../../../runtime/form.ts'
import type { AdaptedTool, Catalog, ToolCode } from '../../../runtime/registry.ts'
import { Delegation } from '../../../runtime/values.ts'
import { narrowerParameters, SAME_PARAMETERS } from './parameters.ts'

// `--tools onebot`: the 27 tools of irmia-onebot11-mcp, each served by the built-in tool that has its name.

/** Where one of them does less than the built-in tool. */
const DIFFERENCES: Record<string, (builtin: ToolCode) => Partial<ToolCode>> = {
  // The message is looked up only if the policy has to know its chat.
  delete_msg: ({ prepare }) => ({ prepare: (args, plan) => (plan.isUnconfined ? undefined : prepare?.(args, plan)) }),
  // The built-in tool falls back on `convert_voice`, which the set lacks.
  get_record: ({ run }) => ({
    async run(args, context) {
      const result = await run(args, context)
      if (!(result instanceof Delegation)) return result
      throw new Failure('unsupported', `${(await context.qq.implementation()).label} 没有 get_record 功能`)
    },
  }),
}

type Entry = ToolEntry & { irmiaForm?: ToolForm }

/** Adds the set's form to each entry that has one. The build does this, so that start-up converts no schema. */
export function addIrmiaForms(entries: Entry[]): void {
  const shapes = narrowerParameters()
  for (const entry of entries) {
    for (const form of entry.forms) {
      const shape = shapes[form.name]
      if (shape) entry.irmiaForm = toForm(form.name, form.category, form.description, z.object(shape))
      else if (SAME_PARAMETERS.includes(form.name)) entry.irmiaForm = form
    }
  }
}

function adapt(name: string, builtin: ToolCode): ToolCode {
  const shape = narrowerParameters()[name]
  const input = (builtin.aliases?.[name]?.input ?? builtin.input) as z.ZodType<unknown, Record<string, unknown>>
  return {
    ...builtin,
    ...DIFFERENCES[name]?.(builtin),
    aliases: {},
    input: shape ? z.object(shape).pipe(input) : input,
  }
}

function imitate(entry: ToolEntry, form: ToolForm): AdaptedTool {
  let adapted: ToolCode | undefined
  return {
    // Choosing the set unlocks its credential tools, which stay the owner's.
    entry: { ...entry, traits: entry.traits.filter((trait) => trait !== 'locked') },
    form,
    adapt: (builtin) => (adapted ??= adapt(form.name, builtin)),
  }
}

const toolsByCatalog = new WeakMap<Catalog, Map<string, NamedTool>>()

export function irmiaTools(catalog: Catalog): ReadonlyMap<string, NamedTool> {
  let tools = toolsByCatalog.get(catalog)
  if (tools) return tools
  tools = new Map()
  for (const entry of catalog.entries as Entry[]) {
    if (entry.irmiaForm) tools.set(entry.irmiaForm.name, imitate(entry, entry.irmiaForm))
  }
  toolsByCatalog.set(catalog, tools)
  return tools
}

/** The same caller, with these tools and no others. */
export function asIrmiaCaller(caller: Caller, catalog: Catalog): Caller {
  const tools = irmiaTools(catalog)
  return restrict({ ...caller, tools, verbatim: true }, ({ form }) =>
    tools.has(form.name) ? undefined : { reason: `${form.name} 不在工具集 onebot 里` },
  )
}
