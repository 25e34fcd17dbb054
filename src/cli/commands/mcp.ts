import { isReadOnly } from '../../core/environment.ts'
import { Failure } from '../../core/failure.ts'
import { commandFailure } from '../../core/file-access.ts'
import { findHome } from '../../core/home.ts'
import type { Disposer } from '../../core/scope.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { VERSION } from '../../core/version.ts'
import { serveOverStdio } from '../../doors/mcp/stdio.ts'
import { failedResult, type ToolService } from '../../doors/mcp/tool-service.ts'
import { parseToolSet } from '../../doors/mcp/tool-set.ts'
import { type Opened, openBare } from '../../host/bare.ts'
import { builtCatalog } from '../../host/catalog/built.ts'
import { hostService, type OwnerOptions, ownerService } from '../../host/owner.ts'
import { qqAccount } from '../../qq/account.ts'
import { connectionFromEnvironment } from '../../qq/onebot/environment.ts'
import { onebotConnection } from '../../qq/onebot/protocol.ts'
import type { Catalog } from '../../runtime/registry.ts'
import { stopRequested } from '../signals.ts'

interface McpOptions {
  home?: string
  tools: string
  readOnly?: boolean
  account?: string
}

interface Backend {
  service: ToolService
  description: string
  close?: Disposer
}

const report = (line: string) => process.stderr.write(`[baibao] ${maskSecrets(line)}\n`)

export async function mcp(options: McpOptions): Promise<number> {
  parseToolSet(options.tools)
  const catalog = builtCatalog()
  const owner: OwnerOptions = { tools: options.tools, account: options.account }
  let backend: Backend
  try {
    if (options.readOnly) owner.readOnlyBy = '--read-only'
    if (isReadOnly(process.env)) owner.readOnlyBy = 'ONEBOT_READONLY=1'
    backend = await connect(options, owner, catalog)
  } catch (error) {
    backend = misconfigured(commandFailure(error), owner, catalog)
  }

  report(`启动 v${VERSION}｜tools=${options.tools} readonly=${Boolean(owner.readOnlyBy)} ${backend.description}`)
  const served = serveOverStdio(backend.service, options.tools, (error) => report(`MCP：${error.message}`))
  report('stdio 已就绪')
  await Promise.race([served, stopRequested()])
  await backend.close?.()
  return 0
}

async function connect(options: McpOptions, owner: OwnerOptions, catalog: Catalog): Promise<Backend> {
  if (options.tools === 'onebot') {
    if (!options.account)
      return local(openBare(catalog, onebotConnection(connectionFromEnvironment(process.env))), owner)
    throw new Failure('config', '--tools onebot 不读 config.yaml，不能用 --account 选账号', {
      hint: '去掉 --account，用 ONEBOT_* 环境变量指向那个账号的协议端',
    })
  }

  // With a home it stays as long as its client does, and may store messages as a host would.
  const { keepHeapSmall } = await import('../../core/small-heap.ts')
  keepHeapSmall()
  const { findHost } = await import('../../host/find.ts')
  const home = findHome(options.home)
  const host = await findHost(home)
  if (host) return { service: hostService(host, owner), description: '经由正在运行的 baibao start' }
  const [{ openStandalone }, { StandaloneService }] = await Promise.all([
    import('../../host/home.ts'),
    import('../../host/standalone.ts'),
  ])
  const opened = await openStandalone(home, catalog, options.account)
  const service = new StandaloneService(home, catalog, owner, opened)
  service.listen()
  return { service, description: connectionOf(opened), close: () => service.close() }
}

function local(opened: Opened, owner: OwnerOptions): Backend {
  const service = ownerService(opened.account, owner)
  return { service, description: connectionOf(opened), close: () => opened.root.close() }
}

function connectionOf({ account }: Opened): string {
  const { settingsLine, description } = account.use(qqAccount).connection
  return settingsLine ?? description
}

/** MCP clients do not show why a server exited. So on a bad setup it keeps running, and fails every call with the reason. */
function misconfigured(failure: Failure, owner: OwnerOptions, catalog: Catalog): Backend {
  const { list } = ownerService(openBare(catalog, undefined).account, owner)
  return { service: { list, call: async () => failedResult(failure) }, description: String(failure) }
}
