import { createMcpHandler, INVALID_REQUEST, PARSE_ERROR, readRequestBody } from '@modelcontextprotocol/server'
import { Attempts, RETRY_AFTER, TOO_MANY_ATTEMPTS } from '../../core/attempts.ts'
import { configuration } from '../../core/config.ts'
import { toFailure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { bearerToken } from '../../core/server.ts'
import { MEGABYTE } from '../../core/size.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { instructionsFor } from './instructions.ts'
import { createMcpServer } from './server.ts'
import { type Exchange, Sessions } from './sessions.ts'
import { type McpToken, mcpSettings } from './settings.ts'
import { callerOf } from './token-caller.ts'
import { failedResult, pipelineService, type ToolService } from './tool-service.ts'
import { parseToolSet } from './tool-set.ts'

const MAX_BODY_MEGABYTES = 32

const refusal = (status: number, code: number, message: string) =>
  Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status })

/** MCP over Streamable HTTP. Tokens are read for each request, so a revoked one stops working at once. */
export function mcpEndpoint(root: Scope, findAccount: (selfId?: number) => Scope) {
  const serviceFor = (token: McpToken): ToolService => {
    const over = (account: Scope) => pipelineService(account.use(pipeline), callerOf(token), parseToolSet(token.tools))
    try {
      return over(findAccount(token.account))
    } catch (error) {
      return { list: over(findAccount()).list, call: async () => failedResult(toFailure(error)) }
    }
  }
  const handler = createMcpHandler(({ authInfo }) => {
    const { grant, exchange } = (authInfo?.extra ?? {}) as { grant: McpToken; exchange: Exchange }
    return exchange.join(createMcpServer(serviceFor(grant), instructionsFor(grant.tools), exchange.revision))
  })
  root.onClose(() => handler.close())

  const sessions = new Sessions()
  const serve = async (request: Request, grant: McpToken): Promise<Response> => {
    let parsedBody: unknown
    try {
      if (request.method === 'POST') {
        const body = await readRequestBody(request, MAX_BODY_MEGABYTES * MEGABYTE)
        if (body.tooLarge) return refusal(413, INVALID_REQUEST, `请求超过了 ${MAX_BODY_MEGABYTES} MB`)
        parsedBody = JSON.parse(body.text)
      }
    } catch {
      return refusal(400, PARSE_ERROR, '请求不是有效的 JSON')
    }
    const exchange = sessions.exchange(grant.name, request, parsedBody)
    const authInfo = { token: grant.token, clientId: grant.name, scopes: [], extra: { grant, exchange } }
    return exchange.finish(await handler.fetch(request, { authInfo, parsedBody }))
  }

  const attempts = new Attempts()

  return async (request: Request, address: string): Promise<Response> => {
    const given = bearerToken(request)
    const grant = attempts.check(address, given, root.use(configuration).read(mcpSettings).mcp_tokens)
    if (grant === 'limited') {
      return Response.json(
        { error: 'too_many_requests', error_description: TOO_MANY_ATTEMPTS },
        { status: 429, headers: RETRY_AFTER },
      )
    }
    if (grant !== 'wrong') return serve(request, grant)
    return Response.json(
      { error: 'invalid_token', error_description: '需要 config.yaml 的 mcp_tokens 里的一个 Bearer 令牌' },
      { status: 401, headers: { 'www-authenticate': `Bearer realm="baibao"${given && ', error="invalid_token"'}` } },
    )
  }
}
