import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { callAction, sendPacket } from '../../qq/onebot/raw.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Delegation } from '../../runtime/values.ts'
import { postingInAction, postingOf } from './packets.ts'
import { decode, encode, encodedBytes, readingsOf } from './protobuf.ts'
import { declareAction } from './raw-actions.ts'

const action = z.string().regex(/^\.?\w{1,64}$/, '应为 OneBot 的 action 名')
const params = z.record(z.string(), z.unknown())

export const callApi = defineTool({
  name: 'call_api',
  category: 'message',
  description: '直接调用一个 OneBot action；被锁定或停用的功能同样不行',
  effect: 'destructive',
  role: 'owner',
  traits: ['locked'],
  needs: { qq: 'raw actions' },
  input: z.object({ action, params: params.default({}) }),
  prepare: ({ action, params }, plan) => declareAction(plan, action, params),
  // Whatever its name says, it may have an effect, so it is never sent twice.
  summary: '绕过现成的功能，直接调用 QQ 的接口',
  run: async ({ action, params }, { qq }) =>
    (await callAction(qq, action, params, postingInAction(action, params))) ?? undefined,
  afterword: false,
})

const command = z.string().regex(/^[\w.]{1,200}$/, '应形如 OidbSvcTrpcTcp.0x88d_0')
const bodyEncoding = z.enum(['auto', 'base64', 'hex', 'json', 'text', 'utf8'])
/** What only a protocol library inside the process could act on. Each is refused, never dropped. */
const unusable = z.number().optional().describe('不支持')

function bodyOf(text: string, encoding: z.output<typeof bodyEncoding>): Uint8Array {
  if (encoding === 'text' || encoding === 'utf8') return Buffer.from(text)
  if (encoding === 'hex' || encoding === 'base64') return readingsOf(text, [encoding])[0]
  if (encoding === 'auto' && !text.startsWith('{')) return readingsOf(text, ['hex', 'base64'])[0]
  try {
    return encode(JSON.parse(text))
  } catch (error) {
    throw error instanceof SyntaxError ? new Failure('param', `包体不是有效的 JSON：${error.message}`) : error
  }
}

const packet = z.object({
  cmd: command.optional(),
  body: encodedBytes.optional(),
  pb_data: encodedBytes.optional(),
  body_encoding: bodyEncoding.optional(),
  seq: unusable,
  need_response: z.boolean().optional(),
  needResp: z.boolean().optional(),
})

const input = z.object({
  cmd: command.optional(),
  pb_data: encodedBytes.optional().describe('hex、base64，或以字段号为键的 JSON'),
  pb_type: command.optional().describe('同 cmd'),
  body_encoding: bodyEncoding.optional(),
  encode_json: z.boolean().optional(),
  decode_response: z.boolean().default(true),
  packets: z.array(packet).min(1).max(10).optional().describe('依次发多个'),
  method: z.string().max(40).optional().describe('包体总是原样发出'),
  action: action.optional().describe('改为 call_api'),
  params: params.optional(),
  timeout: z.number().optional().describe('以连接的 timeout_ms 为准'),
  seq: unusable,
  packet_type: unusable,
  encrypt: unusable,
  extra: params.optional().describe('不支持'),
  group_id: z.int().optional().describe('要写在包体里'),
  user_id: z.int().optional().describe('要写在包体里'),
})

function packetsOf(args: z.output<typeof input>) {
  const { cmd = args.pb_type, packets = [{}], seq, packet_type, encrypt, extra = {}, method = '' } = args
  const framing = [seq, packet_type, encrypt, ...Object.values(extra), ...packets.map((each) => each.seq)]
  if (framing.some((value) => value !== undefined) || /oidb/.test(method)) {
    throw new Failure(
      'unsupported',
      'OneBot 只能原样发出包体，不能指定 seq、packet_type、encrypt、extra，也不代为封装 OIDB',
      {
        hint: '去掉这些参数；OIDB 的外层 {"1": 命令, "2": 子命令, "4": 内容} 自己写进 pb_data',
      },
    )
  }
  return packets.map((each) => {
    const name = each.cmd ?? cmd
    if (!name?.includes('.')) throw new Failure('param', 'cmd：需要完整的命令名，形如 OidbSvcTrpcTcp.0x88d_0')
    const encoding = each.body_encoding ?? args.body_encoding ?? (args.encode_json ? 'json' : 'auto')
    const body = bodyOf(each.body ?? each.pb_data ?? args.pb_data ?? '', encoding)
    return { name, body, wantsReply: each.need_response ?? each.needResp }
  })
}

export const sendProtocolPacket = defineTool({
  name: 'send_protocol_packet',
  category: 'message',
  description: '以账号的全部权限发原始 protobuf 协议包',
  effect: 'destructive',
  role: 'owner',
  traits: ['locked'],
  needs: { qq: 'raw packets' },
  input,
  aliases: { send_pb_message: {} },
  prepare(args, plan) {
    plan.touchUnknown('协议包')
    if (!args.action) packetsOf(args)
  },
  summary: '以账号的全部权限发一个原始协议包',
  async run(args, { qq }) {
    if (args.action) return new Delegation('call_api', { action: args.action, params: args.params })
    const replies = []
    for (const { name, body, wantsReply } of packetsOf(args)) {
      const reply = await sendPacket(qq, name, body, wantsReply, postingOf(name, Buffer.from(body)))
      const decoded = args.decode_response && reply.length > 0 ? decodeOrGiveUp(reply) : undefined
      replies.push({ cmd: name, bytes: reply.length, reply: decoded ?? reply.toString('hex') })
    }
    return replies.length === 1 ? replies[0] : replies
  },
  afterword: false,
})

/** The packet has gone, so a reply past the decoder's limits must not look like a failed call. */
function decodeOrGiveUp(reply: Buffer) {
  try {
    return decode(reply)
  } catch (error) {
    if (error instanceof Failure) return undefined
    throw error
  }
}
