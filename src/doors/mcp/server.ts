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

/** `agreed` is the revision of a handshake that this instance did not see. */
export function createMcpServer(tools: ToolService, agreed = FIRST_WITH_AUDIO): Server {
  const server = new ToolServer({ name: 'baibao', version: VERSION }, { capabilities: { tools: {} } })
  server.setRequestHandler('tools/list', async ({ params }, context) => {
    server.checkRevision(context)
    if (params?.cursor) throw new ProtocolError(INVALID_PARAMS, '工具清单只有一页，没有这个 cursor')
    return { tools: await tools.list() }
  })
  server.setRequestHandler('tools/call', ({ params }, context) => {
    server.checkRevision(context)
    const calling = tools.call(params.name, params.arguments, context.mcpReq.signal)
    if ((server.getNegotiatedProtocolVersion() ?? agreed) >= FIRST_WITH_AUDIO) return calling
    return calling.then((result) => ({ ...result, content: result.content.map(withoutAudio) }))
  })
  return server
}
