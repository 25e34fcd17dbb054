const literal = (value: unknown) => JSON.stringify(value, null, 2).replaceAll('\n', '\n  ')

/** A tool that works as it is, and shows the parts that most tools need. */
export function starterSource(name: string, language: 'js' | 'ts'): string {
  const head = `  name: '${name}',
  description: '向某人问好', // 模型靠这句话和 keywords 找到它
  keywords: ['打招呼', 'greet'],
  role: 'member', // 谁可以用：member、manager、admin 或 owner
  effect: 'read', // 会发消息或改动什么就写 write，不可撤销就写 destructive`
  const body = `    // 以调用者的身份使用别的工具：await context.call('get_group_info', {})
    return \`你好，\${who}！你的身份是 \${context.role}。\``
  if (language === 'ts') {
    return `import { defineTool, z } from 'baibao'

export default defineTool({
${head}
  input: z.object({ who: z.string().default('世界').describe('对方的名字') }),
  async run({ who }, context) {
${body}
  },
})
`
  }
  return `export default {
${head}
  inputSchema: {
    type: 'object',
    properties: { who: { type: 'string', description: '对方的名字' } },
  },
  async handler({ who = '世界' }, context) {
${body}
  },
}
`
}

/** Only files that start with this line may be replaced or deleted from a chat. */
export const AUTHORED_MARK = '// 由 create_custom_tool 生成。删掉这一行，它就不能再被聊天里的工具改动或删除。'

/** A tool that a model wrote: the owner's alone, and confirmed on every call in chat. */
export function authoredSource(tool: {
  name: string
  description: string
  input_schema: object
  handler_code: string
}): string {
  return `${AUTHORED_MARK}
async function run(args, ctx, context = ctx) {
${tool.handler_code}
}

export default {
  name: ${literal(tool.name)},
  description: ${literal(tool.description)},
  inputSchema: ${literal(tool.input_schema)},
  role: 'owner',
  effect: 'destructive',
  traits: ['private'],
  run,
}
`
}
