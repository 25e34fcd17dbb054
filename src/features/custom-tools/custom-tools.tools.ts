import * as z from 'zod'
import { Failure, toFailure } from '../../core/failure.ts'
import { refuseMaskedEdit } from '../../core/secrets.ts'
import { NEW_TOOL_NAME } from '../../extensions/custom/folder.ts'
import { AUTHORED_MARK, authoredSource } from '../../extensions/custom/templates.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { registry } from '../../runtime/registry.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Delegation } from '../../runtime/values.ts'

const name = z.string().trim().regex(NEW_TOOL_NAME, '以字母开头，只用字母、数字、_ 和 -')
const anyObject = z.record(z.string(), z.unknown())

const authored = z.object({
  name,
  description: z.string().trim().min(1).max(500),
  input_schema: anyObject.describe('JSON Schema'),
  handler_code: z
    .string()
    .min(1)
    .max(20_000)
    .describe('async (args, ctx) 的函数体；可用 fetch、ctx.call(工具名, 参数)'),
  invoke_arguments: anyObject.optional().describe('填了就接着试调一次'),
})

const WRITES_CODE = { role: 'owner', effect: 'destructive', needs: { realAccount: true } } as const

async function filesOf({ use }: ToolContext) {
  const files = use((await import('../../extensions/custom/custom-tools.ts')).customTools)
  await files.refresh()
  return files
}

/** What the operator wrote by hand is not a model's to overwrite. */
async function authoredFile(tool: string, context: ToolContext): Promise<string> {
  const files = await filesOf(context)
  const { file } =
    files.list().find((each) => each.tools.some(({ name }) => name === tool) || each.file === `${tool}.js`) ?? {}
  if (!file) throw new Failure('param', `没有叫 ${tool} 的自定义工具`)
  if (files.read(file).startsWith(AUTHORED_MARK)) return file
  throw new Failure('denied', `${tool} 不是 create_custom_tool 创建的，没有改动`, {
    hint: `直接编辑 data/tools/${file}`,
  })
}

async function save(file: string, tool: z.output<typeof authored>, context: ToolContext) {
  const { use, caller, signal } = context
  await (await filesOf(context)).write(file, authoredSource(tool))
  const saved = { name: tool.name, file: `data/tools/${file}` }
  if (!tool.invoke_arguments) return saved
  try {
    return { ...saved, result: await use(pipeline).run(tool.name, tool.invoke_arguments, caller, signal) }
  } catch (error) {
    const failure = toFailure(error)
    throw new Failure(failure.kind, `已保存为 ${saved.file}，但试调失败：${failure.message}`, failure)
  }
}

export const createCustomTool = defineTool({
  name: 'create_custom_tool',
  category: 'skills',
  description: '用 JavaScript 写一个新工具，只有主人能调用',
  ...WRITES_CODE,
  traits: ['locked'],
  input: authored,
  summary: '用下面的代码新建一个工具',
  async run(tool, context) {
    const file = `${tool.name}.js`
    const hasFile = (await filesOf(context)).has(file)
    if (!hasFile && !context.use(registry).find(tool.name)) return save(file, tool, context)
    throw new Failure('param', `已经有叫 ${tool.name} 的工具或文件`, { hint: '换个名字，或用 update_custom_tool' })
  },
  afterword: false,
})

export const updateCustomTool = defineTool({
  name: 'update_custom_tool',
  category: 'skills',
  description: '改写 create_custom_tool 创建的工具；加载失败则保留原样',
  ...WRITES_CODE,
  traits: ['locked'],
  input: authored,
  summary: '用下面的代码改写一个工具',
  async run(tool, context) {
    const file = await authoredFile(tool.name, context)
    refuseMaskedEdit('代码', (await filesOf(context)).read(file), authoredSource(tool), `直接编辑 data/tools/${file}`)
    return save(file, tool, context)
  },
  afterword: false,
})

export const deleteCustomTool = defineTool({
  name: 'delete_custom_tool',
  category: 'skills',
  description: '删除 create_custom_tool 创建的工具',
  ...WRITES_CODE,
  traits: ['locked'],
  input: z.object({ name }),
  summary: '删除一个自定义工具',
  async run({ name }, context) {
    await (await filesOf(context)).remove(await authoredFile(name, context))
    return { deleted: name }
  },
})

export const invokeCustomTool = defineTool({
  name: 'invoke_custom_tool',
  category: 'skills',
  description: '按名字调用一个自定义工具',
  effect: 'destructive',
  role: 'member',
  input: z.object({ name: z.string().trim().max(100), arguments: anyObject.optional() }),
  // The tool that it names is judged on its own account.
  prepare(_args, plan) {
    plan.effect = 'read'
  },
  run({ name, arguments: args }, { use }) {
    if (use(registry).find(name)?.entry.source === 'custom') return new Delegation(name, args)
    throw new Failure('param', `没有叫 ${name} 的自定义工具`, {
      hint: '用 tool_search 查找，用 call_tool 调用其他工具',
    })
  },
})
