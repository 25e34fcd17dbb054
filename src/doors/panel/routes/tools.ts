import * as z from 'zod'
import { hasTrait, type NamedTool, namesOf, schemaFor } from '../../../runtime/catalog.ts'
import { BUILTIN_CATEGORIES, type Category } from '../../../runtime/categories.ts'
import { found } from '../../../runtime/panel/route.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { registry } from '../../../runtime/registry.ts'
import { rankAll } from '../../../runtime/search/search.ts'
import { ALL_CATEGORIES, describeCategory, isBuiltin } from '../categories.ts'
import { PANEL_OWNER, type PanelContext, route } from '../route.ts'
import { categoriesInEffect, isSwitchedOn, switchesOf } from './switches.ts'

const SEARCH_RESULTS = 20

/** Each category with its tools. A tool appears under each of its names, since an alias may be in another. */
function describeCategories(keys: Category[], { root, account }: PanelContext) {
  const { registry: tools, policy } = account.use(pipeline)
  const switches = switchesOf(root)
  const inEffect = categoriesInEffect(switches)
  const everyName = tools.entries.flatMap((entry) => tools.namedTools(entry))

  function describe(tool: NamedTool) {
    const { entry, form } = tool
    const { chat } = entry.needs
    const owner = chat ? { ...PANEL_OWNER, chat: { type: 'group' as const, id: 0 } } : PANEL_OWNER
    return {
      name: form.name,
      description: form.description,
      aliases: namesOf(entry).filter((name) => name !== form.name),
      isAlias: form.name !== entry.name,
      effect: entry.effect,
      role: entry.role,
      isCore: hasTrait(entry, 'core'),
      isLocked: hasTrait(entry, 'locked'),
      needsChat: chat !== undefined,
      enabled: isSwitchedOn(tool, switches),
      unavailable: policy.obstacle(tool, owner)?.explanation,
    }
  }

  return keys.map((key) => {
    const own = everyName.filter(({ form }) => form.category === key).map(describe)
    const enabled = !isBuiltin(key) || inEffect.includes(key)
    return { ...describeCategory(key), toolCount: own.length, enabled, tools: own }
  })
}

export const toolRoutes = {
  'GET /tools/categories': route({}, (_input, context) => describeCategories(ALL_CATEGORIES, context)),

  'GET /tools/builtin/categories': route({}, (_input, context) => describeCategories(BUILTIN_CATEGORIES, context)),

  'GET /tools/search': route({ query: z.string().max(200) }, async ({ query }, { root }) =>
    (await rankAll(root, query)).slice(0, SEARCH_RESULTS).map(({ entry }) => entry.name),
  ),

  'GET /tools/schema': route({ name: z.string() }, ({ name }, { root }) =>
    schemaFor(found(root.use(registry).find(name), `工具 ${name} `).form, false),
  ),

  'POST /tools/test': route(
    { toolName: z.string().max(200), arguments: z.record(z.string(), z.unknown()).default({}) },
    async (input, { account, signal }) => {
      const started = performance.now()
      const outcome = await account.use(pipeline).call(input.toolName, input.arguments, PANEL_OWNER, { signal })
      return {
        ...input,
        success: outcome.ok,
        kind: outcome.ok ? undefined : outcome.failure.kind,
        result: outcome.text,
        attachments: outcome.attachments.map((attachment) => attachment.toJSON()),
        duration: Math.round(performance.now() - started),
      }
    },
  ),
}
