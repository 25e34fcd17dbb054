import { createHash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { type ParseError, parse } from 'jsonc-parser/lib/esm/main.js'
import { type ConfigFile, expandVariables } from '../../core/config-file.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { LONGEST_CALL_SECONDS, RESERVED_HEADER, SERVICE_NAME } from './settings.ts'

export interface Imported {
  /** As the JSON spelt it. */
  given: string
  name: string
  outcome: 'added' | 'unchanged' | 'refused'
  /** Why it was refused, or what was left out of one that was added. */
  reason?: string
}

/** The keys that are read, and those that only label a service in another client. */
const UNDERSTOOD =
  /^(command|args|cwd|env|headers|url|(server|http|base)Url|type|transport(Type)?|enabled|disabled|isActive|active|timeout|name|description)$/

/**
 * Adds the services in another client's `mcpServers` JSON to the configuration. It never overwrites one, and a
 * service that cannot be added does not hold up the rest. `access` says who may use them.
 */
export function importServices(file: ConfigFile, json: string, access: { groups?: unknown; role?: unknown } = {}) {
  const servers = findServers(parseJson(json))
  file.reload()
  return Object.entries(servers).map(([given, server]): Imported => {
    const name = serviceNameFor(given)
    try {
      const value = withoutBlanks({ ...toSettings(server), ...access })
      const existing = file.config.written(`mcp.${name}`)
      if (isRecord(existing) && isDeepStrictEqual(existing.transport, expandVariables(value.transport, [], []))) {
        return { given, name, outcome: 'unchanged' }
      }
      if (existing) throw new Failure('config', '已经有同名的服务', { hint: '改个名字再导入，或先删掉原来的' })
      file.save([{ path: ['mcp', name], value }])
      const leftOut = Object.keys(withoutBlanks(server as Record<string, unknown>)).filter(
        (key) => !UNDERSTOOD.test(key),
      )
      if (leftOut.length === 0) return { given, name, outcome: 'added' }
      return { given, name, outcome: 'added', reason: `没有导入 ${leftOut.join('、')}，baibao 没有对应的设置` }
    } catch (error) {
      return { given, name, outcome: 'refused', reason: toFailure(error).explanation }
    }
  })
}

/** Takes comments and trailing commas, and what is copied from a README with its fence or without its braces. */
function parseJson(json: string): unknown {
  const unfenced = json.replace(/^[ \t]*```\w*[ \t\r]*$/gm, '')
  const text = /^\s*("|$)/.test(unfenced) ? `{${unfenced}\n}` : unfenced
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true })
  if (!errors[0]) return value
  const line = text.slice(0, errors[0].offset).split('\n').length
  throw new Failure('param', `第 ${line} 行不是有效的 JSON`, {
    hint: '引号、冒号和逗号用半角；Windows 路径里的 \\ 要写成 \\\\',
  })
}

const addressOf = (server: Record<string, unknown>) =>
  server.url ?? server.serverUrl ?? server.httpUrl ?? server.baseUrl
const isServer = (value: unknown) => isRecord(value) && Boolean(value.command || addressOf(value))

function findServers(document: unknown): Record<string, unknown> {
  const root = isRecord(document) ? document : {}
  const places = [root.mcpServers, root.servers, isRecord(root.mcp) ? root.mcp.servers : undefined]
  const servers = places.find(isRecord) ?? (Object.values(root).some(isServer) ? root : {})
  if (Object.keys(servers).length > 0) return servers
  throw new Failure('param', '里面没有 MCP 服务', {
    hint: '应形如 {"mcpServers": {"名字": {"command": "npx", "args": […]}}}',
  })
}

function serviceNameFor(given: string): string {
  const plain = (
    given
      .normalize('NFKC')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join('_')
  if (SERVICE_NAME.test(plain) && !/\p{Script=Han}/u.test(given)) return plain
  const stem =
    plain
      .replace(/^[^a-z]+/, '')
      .slice(0, 19)
      .replace(/_$/, '') || 'service'
  return `${stem}_${createHash('sha256').update(given).digest('hex').slice(0, 4)}`
}

function toSettings(server: unknown): Record<string, unknown> {
  if (!isRecord(server) || !isServer(server)) throw new Failure('param', '既没有 command 也没有 url')
  const { command, args, cwd, env, headers } = server
  const transport = command
    ? {
        type: 'stdio',
        command: asText(command),
        args: Array.isArray(args) ? args.map(asText) : args,
        cwd: asText(cwd),
        env: asTexts(env),
      }
    : {
        type: [server.type, server.transport, server.transportType].includes('sse') ? 'sse' : 'http',
        url: asText(addressOf(server)),
        headers: asTexts(headers, (name) => !RESERVED_HEADER.test(name)),
      }
  const isOff =
    [server.enabled, server.isActive, server.active].map(String).includes('false') || String(server.disabled) === 'true'
  return {
    transport: withoutBlanks(transport),
    enabled: isOff ? false : undefined,
    timeout_seconds: asSeconds(server.timeout),
  }
}

/** Some clients count seconds, up to an hour, and others milliseconds, in whole thousands. */
function asSeconds(timeout: unknown): unknown {
  const number = Number(timeout)
  if (!(number > 0)) return timeout || undefined
  return number > LONGEST_CALL_SECONDS || number % 1000 === 0 ? number / 1000 : number
}

/** VS Code and Cursor spell an environment variable `${env:NAME}`. Their other placeholders mean nothing here. */
function asText(value: unknown): unknown {
  if (value === undefined || typeof value === 'object') return value
  const text = String(value).replace(/\$\{env:(\w+)\}/g, '$${$1}')
  const [placeholder] = /\$\{\w+:[^}]*\}/.exec(text) ?? []
  if (placeholder) throw new Failure('param', `不认识 ${placeholder}`, { hint: '把它换成实际的值' })
  if (/[\b\f\t\n\r]/.test(text) && /^[A-Za-z]:/.test(text)) {
    throw new Failure('param', `路径 ${JSON.stringify(text)} 里的 \\ 被当成了转义`, { hint: '把 \\ 写成 \\\\' })
  }
  return text
}

function asTexts(values: unknown, isKept: (name: string) => boolean = () => true): unknown {
  if (!isRecord(values)) return values
  const kept = Object.entries(values).filter(([name, value]) => value !== null && isKept(name))
  return Object.fromEntries(kept.map(([name, value]) => [name, asText(value)]))
}

function withoutBlanks(values: Record<string, unknown>): Record<string, unknown> {
  const isBlank = (value: unknown) =>
    (value ?? '') === '' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0)
  return Object.fromEntries(Object.entries(values).filter(([, value]) => !isBlank(value)))
}
