import * as z from 'zod'
import { configFile } from '../../../core/config-file.ts'
import { Failure } from '../../../core/failure.ts'
import type { Scope } from '../../../core/scope.ts'
import { hasTrait, type NamedTool, namesOf } from '../../../runtime/catalog.ts'
import { BUILTIN_CATEGORIES, type BuiltinCategory } from '../../../runtime/categories.ts'
import { found } from '../../../runtime/panel/route.ts'
import { registry } from '../../../runtime/registry.ts'
import { policySettings } from '../../../runtime/settings.ts'
import { saveEdits } from '../config-edits.ts'
import { route } from '../route.ts'

const category = z.enum(BUILTIN_CATEGORIES)
const names = z.array(z.string().max(200)).max(2000)

export const switchesOf = (root: Scope) => root.use(configFile).config.read(policySettings).builtinTools

type Switches = ReturnType<typeof switchesOf>

export function categoriesInEffect({ enabledCategories, disabledCategories }: Switches): BuiltinCategory[] {
  return BUILTIN_CATEGORIES.filter(
    (key) => !disabledCategories.includes(key) && enabledCategories?.includes(key) !== false,
  )
}

/** The position of the tool's own switch, whatever its category's. */
export function isSwitchedOn({ entry, form }: NamedTool, { disabledTools, allowedTools, unlock }: Switches): boolean {
  const isIn = (list: string[]) => namesOf(entry).some((name) => list.includes(name))
  if (hasTrait(entry, 'core')) return true
  if (isIn(disabledTools) || (entry.source === 'builtin' && allowedTools.length > 0 && !isIn(allowedTools)))
    return false
  return !hasTrait(entry, 'locked') || isIn(unlock) || unlock.includes(form.category)
}

/** Changes the switches as the file has them now, so that no other edit is overwritten. */
function change(root: Scope, decide: (current: Switches) => Partial<Switches>, revision?: string): Switches {
  root.use(configFile).reload()
  const current = switchesOf(root)
  const edits = Object.entries(decide(current))
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(current[key as keyof Switches]))
    .map(([key, value]) => ({ path: ['builtinTools', key], value }))
  saveEdits(root, edits, revision)
  return switchesOf(root)
}

/** Written as what is off, so that a category added later starts on. */
const enabling = (keys: BuiltinCategory[]) => ({
  enabledCategories: undefined,
  disabledCategories: BUILTIN_CATEGORIES.filter((key) => !keys.includes(key)),
})

const lockedNames = (root: Scope) =>
  root.use(registry).entries.flatMap((entry) => (hasTrait(entry, 'locked') ? entry.name : []))

/** chatai-plugin's six fields. Its dangerous tools are our locked ones. */
function builtinConfig(root: Scope) {
  const switches = switchesOf(root)
  const { enabled, allowedTools, disabledTools, unlock } = switches
  const dangerous = { allowDangerous: unlock.length > 0, dangerousTools: lockedNames(root) }
  return { enabled, enabledCategories: categoriesInEffect(switches), allowedTools, disabledTools, ...dangerous }
}

const builtinChanges = {
  enabled: z.boolean().optional(),
  enabledCategories: z.array(category).optional(),
  allowedTools: names.optional(),
  disabledTools: names.optional(),
  allowDangerous: z.boolean().optional(),
  dangerousTools: names.optional(),
  revision: z.string().optional(),
}

export const switchRoutes = {
  'GET /tools/builtin/config': route({}, (_input, { root }) => builtinConfig(root)),

  'PUT /tools/builtin/config': route(builtinChanges, (input, { root }) => {
    const { enabledCategories, allowDangerous, dangerousTools, revision, ...plain } = input
    const now = builtinConfig(root)
    const redefines = dangerousTools && String(dangerousTools.toSorted()) !== String(now.dangerousTools.toSorted())
    if (redefines || (allowDangerous && !now.allowDangerous)) {
      throw new Failure('param', '锁定的工具是固定的，也不能一次全部解锁', {
        hint: '把需要的工具写进 builtinTools.unlock；要停用别的工具，用 disabledTools',
      })
    }
    const categories = enabledCategories && enabling(enabledCategories)
    change(root, () => ({ ...plain, ...categories, ...(allowDangerous === false && { unlock: [] }) }), revision)
    return { success: true, config: builtinConfig(root) }
  }),

  'POST /tools/builtin/category/toggle': route({ category, enabled: z.boolean() }, (input, { root }) => {
    const others = (current: Switches) => categoriesInEffect(current).filter((key) => key !== input.category)
    const saved = change(root, (current) => enabling([...others(current), ...(input.enabled ? [input.category] : [])]))
    return { success: true, enabledCategories: categoriesInEffect(saved) }
  }),

  'POST /tools/builtin/tool/toggle': route(
    { toolName: z.string(), enabled: z.boolean(), unlock: z.boolean().default(false) },
    ({ toolName, enabled, unlock }, { root }) => {
      const { entry } = found(root.use(registry).find(toolName), `工具 ${toolName} `)
      if (hasTrait(entry, 'core')) throw new Failure('param', `${toolName} 是核心工具，没有开关`)
      const without = (list: string[]) => list.filter((name) => !namesOf(entry).includes(name))
      const including = (list: string[]) => [...without(list), entry.name]
      const { disabledTools } = change(root, (current) => {
        if (!enabled) return { disabledTools: including(current.disabledTools), unlock: without(current.unlock) }
        return {
          disabledTools: without(current.disabledTools),
          ...(entry.source === 'builtin' &&
            current.allowedTools.length > 0 && { allowedTools: including(current.allowedTools) }),
          ...(unlock && hasTrait(entry, 'locked') && { unlock: including(current.unlock) }),
        }
      })
      return { success: true, disabledTools }
    },
  ),
}
