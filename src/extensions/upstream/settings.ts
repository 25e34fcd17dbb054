import * as z from 'zod'
import { defineSettings, secret } from '../../core/config.ts'
import { qqNumber } from '../../core/settings.ts'
import { httpUrl } from '../../net/settings.ts'
import { ROLES } from '../../runtime/roles.ts'

export const SERVICE_NAME = /^(?=.{1,24}$)[a-z][a-z0-9]*(_[a-z0-9]+)*$/
export const RESERVED_HEADER = /^(host|content-length|content-type|accept|mcp-session-id|mcp-protocol-version)$/i
export const LONGEST_CALL_SECONDS = 3600

// Masking every variable would also blank folder names and the like out of results.
const SECRET_WORDS = ['key', 'token', 'secret', 'pass', 'pwd', 'auth(?!or$)', 'credential', 'cookie', 'header', 'dsn']
const anyCase = (word: string) => word.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)
export const SECRET_NAME = new RegExp(SECRET_WORDS.map(anyCase).join('|'))

const stdio = z.object({
  type: z.literal('stdio'),
  command: z.string().trim().min(1).describe('启动命令，不含参数'),
  args: z.array(z.string()).default([]).describe('命令参数'),
  cwd: z.string().optional().describe('工作目录；默认是主目录'),
  env: z
    .record(z.string(), z.string())
    .meta({ patternProperties: { [SECRET_NAME.source]: { type: 'string', secret: true } } })
    .default({})
    .describe('环境变量；除 PATH、HOME 等之外，子进程只得到这里写的'),
})

const headerName = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, '不是有效的请求头名称')
  .refine((name) => !RESERVED_HEADER.test(name), '这个请求头由 baibao 填写，请删掉')

const remote = <Type extends string>(type: Type) =>
  z.object({
    type: z.literal(type),
    url: httpUrl.describe('服务地址'),
    headers: z
      .record(headerName, secret.regex(/^[ -~]*$/, '只能包含半角字符'))
      .default({})
      .describe('请求头，用来放鉴权凭据'),
  })

const service = z.object({
  transport: z
    .discriminatedUnion('type', [stdio, remote('http'), remote('sse')], { error: 'type 只能是 stdio、http 或 sse' })
    .describe('stdio 是本机程序；http 是 Streamable HTTP，对方不支持时改用旧的 SSE'),
  enabled: z.boolean().default(true).describe('启动时连接'),
  groups: z.array(qqNumber).default([]).describe('在哪些群里可用；主人在私聊里总是可用'),
  role: z.enum(ROLES).default('owner').describe('使用它所需的身份'),
  timeout_seconds: z.number().positive().max(LONGEST_CALL_SECONDS).default(30).describe('单次调用的超时'),
  max_response_bytes: z.int().min(1024).max(10_000_000).default(1_048_576).describe('单次结果的大小上限，超出的截掉'),
})

export type ServiceSettings = z.output<typeof service>
export type TransportSettings = ServiceSettings['transport']

const serviceName = z
  .string()
  .regex(SERVICE_NAME, '服务名应以小写字母开头，只含小写字母、数字和夹在中间的单个下划线，最长 24 位')

export const upstreamSettings = defineSettings({
  root: { mcp: z.record(serviceName, service).default({}).describe('外部 MCP 服务') },
})
