import * as z from 'zod'
import type { Restriction } from '../../runtime/caller.ts'
import { hasTrait } from '../../runtime/catalog.ts'
import { overflow } from '../../runtime/overflow.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { finders } from '../../runtime/search/finders.ts'
import { describeSignature } from '../../runtime/signature.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Delegation } from '../../runtime/values.ts'

const toolCall = z.object({ name: z.string().trim(), arguments: z.record(z.string(), z.unknown()).optional() })

/** What a client may approve once and for all. */
const harmlessRead: Restriction = ({ entry, form }) => {
  const reachesOut = (['locked', 'local files', 'fetches url'] as const).some((trait) => hasTrait(entry, trait))
  if (entry.effect === 'read' && entry.source !== 'external' && !reachesOut) return undefined
  return { reason: `call_read_tool 只运行无害的只读工具，${form.name} 不是`, hint: '改用 call_tool' }
}

export const toolSearch = defineTool({
  name: 'tool_search',
  category: 'basic',
  description: '按需求查找工具，每行一个签名，再用 call_tool 调用',
  effect: 'read',
  role: 'member',
  traits: ['core', 'frequent'],
  input: z.object({ query: z.string().trim().min(1).max(1000), limit: z.int().min(1).max(50).optional() }),
  async run({ query, limit = 5 }, { caller, scope }) {
    const runtime = scope.use(pipeline)
    const { searchTools } = await import('../../runtime/search/search.ts')
    await runtime.registry.gather((tool) => !runtime.policy.obstacle(tool, caller))
    const found = await searchTools(runtime, caller, query, limit)
    const others = (await Promise.all([...scope.use(finders)].map((find) => find(scope, caller, query)))).flat()
    const tools = (found[0]?.isRelated ? found : []).map(({ form }) => describeSignature(form, caller.chat))
    const kept = others.slice(0, Math.max(limit - tools.length, Math.floor(limit / 2)))
    return (
      [...tools.slice(0, limit - kept.length), ...kept].join('\n') ||
      '没有找到合适的工具。换个说法再试；仍然没有，就如实告诉对方做不到'
    )
  },
})

export const callTool = defineTool({
  name: 'call_tool',
  category: 'basic',
  description: '按名字调用任何一个工具',
  effect: 'destructive',
  role: 'member',
  traits: ['core', 'frequent', 'unlogged'],
  input: toolCall,
  // The tool that it names is judged on its own account.
  prepare(_args, plan) {
    plan.effect = 'read'
  },
  run: ({ name, arguments: args }) => new Delegation(name, args),
})

export const callReadTool = defineTool({
  name: 'call_read_tool',
  category: 'basic',
  description: '按名字调用一个只读工具',
  effect: 'read',
  role: 'member',
  traits: ['core', 'frequent', 'unlogged'],
  input: toolCall,
  run: ({ name, arguments: args }) => new Delegation(name, args, harmlessRead),
})

export const readResult = defineTool({
  name: 'read_result',
  category: 'basic',
  description: '继续读一个被截断的工具结果',
  effect: 'read',
  role: 'member',
  traits: ['core'],
  input: z.object({ id: z.string(), offset: z.int().nonnegative() }),
  prepare({ id }, plan) {
    plan.result.inherit(plan.scope.use(overflow).privacy(id))
  },
  run: ({ id, offset }, { use, caller }) => use(overflow).read(id, offset, caller),
})
