import {
  type ContentBlock,
  INVALID_PARAMS,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  Server,
  type ServerContext,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server'
import { VERSION } from '../../core/version.ts'
import { embedded, type ToolService } from './tool-service.ts'

const FIRST_WITH_AUDIO = '2025-03-26'
const FIRST_WITHOUT_HANDSHAKE = '2026-07-28'
const PROGRESS_SECONDS = 2

class ToolServer extends Server {
  /** With no handshake, every request names its revision. Over stdio the SDK checks only the first. */
  checkRevision({ mcpReq }: ServerContext): void {
    const requested = (mcpReq.envelope as Record<string, unknown> | undefined)?.[PROTOCOL_VERSION_META_KEY]
    const served = this.getNegotiatedProtocolVersion() ?? ''
    if (served >= FIRST_WITHOUT_HANDSHAKE && requested !== served) {
      throw new UnsupportedProtocolVersionError({ supported: [served], requested: String(requested) })
    }
  }
}

const withoutAudio = (block: ContentBlock) => (block.type === 'audio' ? embedded(block.mimeType, block.data) : block)

/** Tells a client that asked for progress how many seconds have passed, so that it does not give a slow call up. */
function withProgress<Result>(calling: Promise<Result>, { mcpReq }: ServerContext): Promise<Result> {
  const progressToken = mcpReq._meta?.progressToken
  if (progressToken === undefined) return calling
  let progress = 0
  const timer = setInterval(() => {
    progress += PROGRESS_SECONDS
    if (mcpReq.signal.aborted) clearInterval(timer)
    else mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress } }).catch(() => {})
  }, PROGRESS_SECONDS * 1000)
  return calling.finally(() => clearInterval(timer))
}

/** `agreed` is the revision of a handshake that this instance did not see. */
export function createMcpServer(tools: ToolService, instructions: string, agreed = FIRST_WITH_AUDIO): Server {
  const server = new ToolServer({ name: 'baibao', version: VERSION }, { capabilities: { tools: {} }, instructions })
  server.setRequestHandler('tools/list', async ({ params }, context) => {
    server.checkRevision(context)
    if (params?.cursor) throw new ProtocolError(INVALID_PARAMS, '工具清单只有一页，没有这个 cursor')
    return { tools: await tools.list() }
  })
  server.setRequestHandler('tools/call', ({ params }, context) => {
    server.checkRevision(context)
    const calling = withProgress(tools.call(params.name, params.arguments, context.mcpReq.signal), context)
    if ((server.getNegotiatedProtocolVersion() ?? agreed) >= FIRST_WITH_AUDIO) return calling
    return calling.then((result) => ({ ...result, content: result.content.map(withoutAudio) }))
  })
  return server
}
