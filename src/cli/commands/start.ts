import { findHome } from '../../core/home.ts'
import { logger } from '../../core/log.ts'
import { Scope } from '../../core/scope.ts'
import { keepHeapSmall } from '../../core/small-heap.ts'
import { panelAccess } from '../../doors/panel/access.ts'
import { lacksOwner, ownerCodes } from '../../features/binding/owner-codes.ts'
import { builtCatalog } from '../../host/catalog/built.ts'
import type { Host } from '../../host/host.ts'
import { RestorableHost } from '../../host/restorable.ts'
import { stopRequested } from '../signals.ts'

export async function start(options: { home?: string }): Promise<number> {
  keepHeapSmall()
  const home = findHome(options.home)
  const root = new Scope()
  const stopped = stopRequested()
  // One chat's bug must not take every account offline.
  process.on('unhandledRejection', (error) => root.use(logger).error('有一个错误没有被处理', error))
  try {
    const host = new RestorableHost(root, home, builtCatalog())
    console.log(welcome(await host.open(), home))
    await Promise.race([stopped, host.lost])
    return 0
  } finally {
    await root.close()
  }
}

const invitation = (root: Scope) => [
  '',
  '还没有主人。一小时内私聊机器人，或在群里 @ 它，发下面这一行，发的人就是主人；之后在群里发 #启用。',
  `  #绑定 ${root.use(ownerCodes).current().code}`,
]

function welcome({ root, url, accounts }: Host, home: string): string {
  const client = {
    mcpServers: { baibao: { command: process.execPath, args: [process.argv[1], 'mcp', '--home', home] } },
  }
  return [
    `baibao 已启动，面板：${url}`,
    // The login link is printed only to a terminal, so that it never ends up in a log.
    process.stdout.isTTY
      ? `登录链接（只能用一次）：${root.use(panelAccess).loginLink(url)}`
      : `登录面板：运行 baibao login --home ${/^[\p{L}\p{N}_./-]+$/u.test(home) ? home : `"${home}"`}`,
    `主目录：${home}`,
    ...(accounts.isSimulated
      ? ['还没有连接 QQ，现在运行在内置的模拟器（simulator）上。到面板的“配置向导”里连接。']
      : []),
    ...(accounts.isSimulated || !lacksOwner(root) ? [] : invitation(root)),
    '',
    '连接 MCP 客户端：把这段加进客户端的配置',
    `  ${JSON.stringify(client)}`,
    `或者用 Streamable HTTP：${url}/mcp ，Bearer 令牌在面板的“MCP 接入”页或 config.yaml 的 mcp_tokens 里添加。`,
  ].join('\n')
}
