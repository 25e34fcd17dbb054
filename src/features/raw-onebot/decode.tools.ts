import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { describeSegments } from '../../qq/describe.ts'
import { asDate } from '../../qq/values.ts'
import { defineTool } from '../../runtime/tool.ts'
import { numberAt, segmentsIn, textAt } from './packets.ts'
import { decode, encodedBytes, readingsOf, valuesAt } from './protobuf.ts'

export const decodeProtobuf = defineTool({
  name: 'decode_protobuf',
  category: 'message',
  description: '不靠 schema 解码 protobuf，按字段号列出',
  effect: 'read',
  role: 'member',
  input: z.object({ data: encodedBytes.min(1).describe('base64 或 hex') }),
  run({ data }) {
    for (const bytes of readingsOf(data, ['base64', 'hex'])) {
      const message = decode(bytes)
      if (message) return message
    }
    throw new Failure('param', '这些数据不是完整的 protobuf 消息')
  },
})

export const deserializeMessage = defineTool({
  name: 'deserialize_message',
  category: 'message',
  description: '把序列化的 QQ 消息（protobuf）还原成发送者、时间和内容',
  effect: 'read',
  role: 'member',
  input: z.object({
    serialized: encodedBytes.min(1).describe('base64'),
    type: z.enum(['message', 'forward']).optional().describe('两种格式相同'),
    uin: z.int().positive().optional().describe('接收者，数据里没有时用它'),
  }),
  run({ serialized, uin }) {
    const [bytes] = readingsOf(serialized, ['base64'])
    const userId = numberAt(bytes, 1, 1)
    if (!userId || valuesAt(bytes, 3, 1).length === 0) {
      throw new Failure('param', '这些数据不是一条序列化的 QQ 消息', { hint: '用 decode_protobuf 看它的结构' })
    }
    // QQ NT moved the group to field 8 of the head, and the time into the content head.
    const groupId = numberAt(bytes, 1, 9, 1) ?? numberAt(bytes, 1, 8, 1)
    return {
      group_id: groupId,
      user_id: userId,
      name: textAt(bytes, 1, 9, 4) ?? textAt(bytes, 1, 8, 4) ?? textAt(bytes, 1, 14),
      to: groupId ? undefined : (numberAt(bytes, 1, 2) ?? uin),
      time: asDate(numberAt(bytes, 1, 6) ?? numberAt(bytes, 2, 6)),
      text: describeSegments(segmentsIn(bytes)),
    }
  },
})
