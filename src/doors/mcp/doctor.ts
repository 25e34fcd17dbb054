import { isReadOnly } from '../../core/environment.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import { folders } from '../../core/home.ts'
import { irmiaTools } from '../../extensions/imitations/irmia/tools.ts'
import { attempt, type Check, type Finding } from '../../runtime/finding.ts'
import { registry } from '../../runtime/registry.ts'

/** Starts this same program as a client would, and speaks the whole protocol to it. */
export const checkMcp: Check = async ({ root }) => {
  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    import('@modelcontextprotocol/client'),
    import('@modelcontextprotocol/client/stdio'),
  ])
  async function session(tools: string, examine: (client: InstanceType<typeof Client>) => Promise<Finding[]>) {
    const client = new Client({ name: 'baibao-doctor', version: '1' })
    const args = [process.argv[1] ?? '', 'mcp', '--tools', tools, '--home', root.use(folders).home]
    const env = process.env as Record<string, string>
    try {
      await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }))
      return await examine(client)
    } catch (error) {
      const detail = `${messageOf(error)}\n怎么办：直接运行 baibao mcp --tools ${tools}，看它的报错`
      return [{ status: 'fail', subject: 'MCP 握手', detail } satisfies Finding]
    } finally {
      await client.close()
    }
  }
  async function callText(client: InstanceType<typeof Client>, name: string, args: Record<string, unknown>) {
    const [first] = (await client.callTool({ name, arguments: args })).content
    return first?.type === 'text' ? first.text : ''
  }

  const offered = [...irmiaTools(root.use(registry).catalog).values()].filter(
    ({ entry }) => entry.effect === 'read' || !isReadOnly(process.env),
  )
  const sessions = await Promise.all([
    session('onebot', async (client) => [
      {
        status: 'pass',
        subject: 'MCP 握手',
        detail: `${client.getServerVersion()?.name} ${client.getServerVersion()?.version}`,
      },
      await attempt('MCP 工具清单', async () => {
        const { length } = (await client.listTools()).tools
        if (length === offered.length) return `onebot 工具集有 ${length} 个工具`
        throw new Failure('internal', `onebot 工具集应有 ${offered.length} 个工具，实际 ${length} 个`)
      }),
      await attempt('MCP 参数检查', async () => {
        const text = await callText(client, 'get_group_info', { groupId: 1 })
        if (text.startsWith('[失败:param]')) return '写错的参数被拦下，没有发给协议端'
        throw new Failure('internal', `写错的参数得到的是：${text}`)
      }),
    ]),
    session('compact', async (client) => {
      const findings: Finding[] = []
      for (const tool of ['get_login_info', 'get_group_list']) {
        const text = await callText(client, tool, {})
        const status = text.startsWith('[失败:denied]') ? 'note' : text.startsWith('[失败:') ? 'fail' : 'pass'
        findings.push({
          status,
          subject: `MCP ${tool}`,
          detail: status === 'pass' ? (text.split('\n').at(-1) ?? '') : text,
        })
      }
      return findings
    }),
  ])
  return sessions.flat()
}
