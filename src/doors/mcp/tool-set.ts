import { Failure } from '../../core/failure.ts'
import { nearestName } from '../../core/nearest.ts'
import { asIrmiaCaller } from '../../extensions/imitations/irmia/tools.ts'
import { type Caller, type Restriction, restrict } from '../../runtime/caller.ts'
import { hasTrait, type NamedTool } from '../../runtime/catalog.ts'
import { BUILTIN_CATEGORIES } from '../../runtime/categories.ts'
import type { Catalog } from '../../runtime/registry.ts'

const NAMED_SETS = ['compact', 'onebot', 'all']
const CATEGORY_NAMES: string[] = [...BUILTIN_CATEGORIES, 'custom', 'external']

/** Which tools an MCP client is shown, and which it may call. */
export interface ToolSet {
  confine(caller: Caller, catalog: Catalog): Caller
  lists(tool: NamedTool): boolean
}

export function parseToolSet(text: string): ToolSet {
  if (text === 'all') return { confine: (caller) => caller, lists: () => true }
  if (text === 'compact') return { confine: (caller) => caller, lists: ({ entry }) => hasTrait(entry, 'frequent') }
  if (text === 'onebot') return { confine: asIrmiaCaller, lists: () => true }

  const categories = text.split(/[,，]/).map((name) => name.trim())
  const unknown = categories.find((name) => !CATEGORY_NAMES.includes(name))
  if (unknown !== undefined) {
    const guess = nearestName(unknown, [...NAMED_SETS, ...CATEGORY_NAMES])
    throw new Failure('config', `没有叫 ${unknown} 的工具类别${guess ? `，是不是想写 ${guess}？` : ''}`, {
      hint: `写 ${NAMED_SETS.join('、')} 之一，或用逗号连接这些类别：${CATEGORY_NAMES.join(',')}`,
    })
  }
  const restriction: Restriction = ({ entry, form }) =>
    hasTrait(entry, 'core') || categories.includes(form.category)
      ? undefined
      : { reason: `${form.name} 不在工具集 ${text} 里` }
  return { confine: (caller) => restrict(caller, restriction), lists: ({ entry }) => !hasTrait(entry, 'core') }
}
