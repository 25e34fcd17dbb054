import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { nearestName } from '../../core/nearest.ts'
import { VERSION } from '../../core/version.ts'
import { qqAccount } from '../../qq/account.ts'
import { describeChat } from '../../qq/chat.ts'
import { type NamedTool, namesOf, schemaFor } from '../../runtime/catalog.ts'
import { CATEGORIES } from '../../runtime/categories.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { deployment } from '../../runtime/policy.ts'
import { signatureOf } from '../../runtime/signature.ts'
import { defineTool } from '../../runtime/tool.ts'

const SEARCH_HITS = 20
const LABELS: Record<string, string> = { ...CATEGORIES, custom: '自定义工具', external: '外部服务' }

export const echo = defineTool({
  name: 'echo',
  category: 'basic',
  description: '原样返回一段文字，用来测试；不会发到聊天里',
  effect: 'read',
  role: 'member',
  input: z.object({ message: z.string().max(100_000) }),
  run: ({ message }) => message,
})

export const getEnvironment = defineTool({
  name: 'get_environment',
  category: 'basic',
  description: '运行环境：baibao 版本、平台、时区、协议端，以及调用者的身份',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  run(_args, { scope, caller, role, timezone }) {
    const client = scope.find(qqAccount)
    const { host, simulated } = scope.use(deployment)
    return {
      baibao: VERSION,
      node: process.versions.node,
      platform: process.platform,
      uptime_seconds: Math.round(process.uptime()),
      timezone,
      host_running: host,
      implementation: simulated ? '模拟器' : client?.knownImplementation?.label,
      self_id: client?.knownSelfId,
      chat: caller.chat && describeChat(caller.chat),
      caller: caller.userId,
      role,
    }
  },
})

export const listAvailableTools = defineTool({
  name: 'list_available_tools',
  category: 'basic',
  description: '列出你能用的工具；给 category 或 keyword 时带说明',
  effect: 'read',
  role: 'member',
  input: z.object({ category: z.string().trim().max(50).optional(), keyword: z.string().trim().max(100).optional() }),
  async run({ category, keyword }, { use, caller }) {
    const runtime = use(pipeline)
    const { registry, policy } = runtime
    await registry.gather((tool) => !policy.obstacle(tool, caller))
    const described = ({ form }: NamedTool) => ({ name: form.name, description: form.description })
    if (!category && !keyword) {
      const tools = runtime.permitted(caller).map(({ form }) => form)
      return Object.keys(LABELS)
        .map((key) => ({
          category: key,
          tools: tools.flatMap((form) => (form.category === key ? form.name : [])).join(' '),
        }))
        .filter((row) => row.tools)
    }
    const key = category && categoryCalled(category)
    const { searchTools } = await import('../../runtime/search/search.ts')
    const entries = keyword
      ? (await searchTools(runtime, caller, keyword, key ? registry.entries.length : SEARCH_HITS)).map(
          ({ entry }) => entry,
        )
      : registry.entries
    const fits = (tool: NamedTool) => (!key || tool.form.category === key) && !policy.obstacle(tool, caller)
    return entries.flatMap((entry) => registry.namedTools(entry).find(fits) ?? []).map(described)
  },
})

function categoryCalled(name: string): string {
  const keys = Object.keys(LABELS)
  const key = keys.find((each) => each.toLowerCase() === name.toLowerCase() || LABELS[each] === name)
  if (key) return key
  throw new Failure('param', `没有叫 ${name} 的类别`, { hint: `可用 ${keys.join('、')}` })
}

export const getToolInfo = defineTool({
  name: 'get_tool_info',
  category: 'basic',
  description: '查看一个工具的完整说明、参数和所需身份',
  effect: 'read',
  role: 'member',
  input: z.object({ tool_name: z.string().trim().min(1).max(200) }),
  async run({ tool_name }, { use, caller }) {
    const runtime = use(pipeline)
    await runtime.registry.gather(
      (each) => tool_name.startsWith(each.form.name) && !runtime.policy.obstacle(each, caller),
    )
    const tool = runtime.registry.find(tool_name)
    if (!tool) {
      const guess = nearestName(
        tool_name,
        runtime.permitted(caller).map(({ form }) => form.name),
      )
      throw new Failure('param', `没有叫 ${tool_name} 的工具`, {
        hint: guess ? `是不是想查 ${guess}？` : '用 tool_search 查找',
      })
    }
    const { entry, form } = tool
    const obstacle = runtime.policy.obstacle(tool, caller)
    // The built-in tools are public knowledge. The operator's own are not.
    if (obstacle && entry.source !== 'builtin') throw obstacle
    return {
      name: form.name,
      description: form.description,
      signature: signatureOf(form, caller.chat),
      schema: entry.source === 'builtin' ? undefined : JSON.stringify(schemaFor(form, caller.chat !== undefined)),
      category: form.category,
      effect: entry.effect,
      role: runtime.policy.requiredRole(tool, caller),
      aliases:
        namesOf(entry)
          .filter((name) => name !== form.name)
          .join(' ') || undefined,
      unavailable: obstacle?.message,
    }
  },
})
