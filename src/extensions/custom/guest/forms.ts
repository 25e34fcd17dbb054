import { isRecord } from '../../../core/json-schema.ts'
import { unsafeTypoIn } from './slips.ts'

type Fields = Record<string, unknown>

export interface GuestTool {
  /** What the file says about the tool, under one set of names. baibao checks it. */
  spec: Fields
  run(args: unknown, context: unknown): unknown
}

interface ZodSchema {
  toJSONSchema(options: object): Fields
  safeParseAsync(
    input: unknown,
  ): Promise<{ data?: unknown; error?: { issues: { path: unknown[]; message: string }[] } }>
}

const isZod = (value: unknown): value is ZodSchema => isRecord(value) && typeof value.safeParseAsync === 'function'

/** Without a stack, which would point at none of the operator's lines. */
const refusal = (message: string) => Object.assign(new Error(message), { stack: '' })

const handlerOf = (tool: Fields) => [tool.handler, tool.run, tool.execute].find((each) => typeof each === 'function')

/** chatai-plugin's category files have no default export, but one such as `export const basicTools = […]`. */
function namedTools(module: Fields): unknown[] | undefined {
  const tools = new Set(
    Object.values(module)
      .flat()
      .filter((item) => isRecord(item) && handlerOf(item)),
  )
  return tools.size > 0 ? [...tools] : undefined
}

/** The tools that a file exports: one, or an array, in any of the accepted forms. */
export function toolsOf(module: Fields): GuestTool[] {
  const exported = module.default ?? namedTools(module)
  if (exported === undefined) throw refusal('文件里没有 export default')
  return [exported].flat().map((item) => {
    const given = typeof item === 'function' && /^class\b/.test(String(item)) ? new (item as new () => unknown)() : item
    const tool = isRecord(given) ? given : {}
    const described = isRecord(tool.function) ? tool.function : {}
    const name = tool.name || described.name
    const handler = handlerOf(tool)
    if (!handler) throw refusal(`${name || '导出的工具'} 缺少 handler 或 run 函数`)

    const input = tool.input ?? tool.inputSchema ?? described.parameters ?? tool.parameters ?? {}
    const typo = unsafeTypoIn(tool, input)
    if (typo) throw refusal(`${name} 的 ${typo}`)
    const { keywords, effect, role, runAs, traits, needs, timeoutMs, dangerous, requireMaster, requiredPermission } =
      tool
    return {
      spec: {
        ...{
          name,
          keywords,
          effect,
          role,
          runAs,
          traits,
          needs,
          timeoutMs,
          dangerous,
          requireMaster,
          requiredPermission,
        },
        description: tool.description || described.description,
        schema: isZod(input) ? schemaOf(input) : input,
        isTyped: isZod(input),
      },
      run: async (args, context) => handler.call(tool, isZod(input) ? await parse(input, args) : args, context),
    }
  })
}

function schemaOf(input: ZodSchema): Fields {
  const { $schema: _, ...schema } = input.toJSONSchema({ io: 'input', unrepresentable: 'any' })
  return schema.properties ? { additionalProperties: false, ...schema } : schema
}

async function parse(input: ZodSchema, args: unknown): Promise<unknown> {
  const { data, error } = await input.safeParseAsync(args)
  if (!error) return data
  const problems = error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join('：'))
  throw Object.assign(refusal(`参数不对：\n${problems.join('\n')}`), { kind: 'param' })
}
