import type { IncomingMessage, ServerResponse } from 'node:http'
import { zodApiCategories } from '@saltify/milky-types'
import type { ZodType } from 'zod'
import { messageOf } from '../../../core/failure.ts'
import type { Api } from '../../milky/apis.ts'
import { parseFields } from '../../values.ts'
import { MEBIBYTE } from '../bounded.ts'
import type { Calls } from '../calls.ts'
import { JSON_TYPE, readBody, respond } from '../serving.ts'
import { type Account, type Handlers, Refusal } from './account.ts'
import { fileHandlers } from './files.ts'
import { groupHandlers } from './groups.ts'
import { messageHandlers } from './messages.ts'
import { peopleHandlers } from './people.ts'
import { sendingHandlers } from './sending.ts'

const HANDLERS: Handlers = {
  ...fileHandlers,
  ...groupHandlers,
  ...messageHandlers,
  ...peopleHandlers,
  ...sendingHandlers,
}

/** The protocol's own schemas, by API. */
export const SCHEMAS = new Map<string, { requestSchema: ZodType | null; responseSchema: ZodType | null }>(
  Object.values(zodApiCategories).flatMap(({ apis }) => Object.entries(apis)),
)

export const TEXT_TYPE = 'text/plain; charset=UTF-8'

/** No implementation has a limit, but the simulator's memory must. */
const LARGEST_REQUEST = 64 * MEBIBYTE

type Outcome = Refusal | { data: unknown }

const failed = (retcode: number, message: string) => JSON.stringify({ status: 'failed', retcode, message })

/** For what is refused before it reaches an API. Only LLBot wraps that in an envelope. */
export function turnAway(qq: Account, response: ServerResponse, status: number, wording: string): undefined {
  if (qq.is('llbot')) respond(response, status, failed(status, wording), 'application/json')
  else respond(response, status, '', TEXT_TYPE)
}

export function serveApi(qq: Account, calls: Calls, api: string, request: IncomingMessage, response: ServerResponse) {
  if (!request.headers['content-type']?.includes('application/json')) {
    return turnAway(qq, response, 415, 'Unsupported Media Type')
  }
  const crashed = () => respond(response, 500, 'Internal Server Error', TEXT_TYPE)
  readBody(request, LARGEST_REQUEST, (text) => {
    const params = parseFields(text)
    if (Object.keys(params).length === 0 && text.replace(/\s/g, '') !== '{}') return crashed()
    calls.serve<Outcome | undefined>({ action: api, params, transport: 'http' }, text.length, {
      act: () => act(qq, api, params),
      succeed: (data) => ({ data }),
      refuse: (retcode, wording) => new Refusal(retcode, wording),
      stall: () => response.writeHead(200, { 'content-type': JSON_TYPE }).flushHeaders(),
      drop: () => response.destroy(),
      answer(outcome) {
        const reply = (body: string) => respond(response, 200, body, 'application/json')
        if (!outcome) turnAway(qq, response, 404, 'API not found')
        else if (!(outcome instanceof Refusal))
          reply(JSON.stringify({ status: 'ok', retcode: 0, data: outcome.data ?? {} }))
        else if (outcome.retcode === undefined) crashed()
        else reply(failed(outcome.retcode, outcome.message))
      },
    })
  })
}

/** Undefined for an API that is not served. */
function act(qq: Account, api: string, params: object): Outcome | undefined {
  const schemas = SCHEMAS.get(api)
  const handle = HANDLERS[api as Api] as ((params: unknown, qq: Account) => unknown) | undefined
  if (!schemas || !handle || qq.dialect.missing.includes(api as Api)) return undefined
  if (!qq.world.online && api !== 'get_impl_info') return new Refusal(-403, 'Bot is not logged in')
  const parsed = schemas.requestSchema?.safeParse(params)
  if (parsed?.error) {
    const issues = parsed.error.issues.map(({ code, path, message }) => `[${code}] ${path.join('/')}: ${message}`)
    return new Refusal(-400, `Invalid payload: ${issues.join(' ')}`)
  }
  try {
    return { data: handle(parsed?.data, qq) }
  } catch (error) {
    return error instanceof Refusal ? error : new Refusal(-500, `simulator error: ${messageOf(error)}`)
  }
}
