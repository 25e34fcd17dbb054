import { describeSegments } from '../../qq/describe.ts'
import type { Message } from '../../qq/events.ts'
import { displayName } from '../../qq/roster.ts'

export interface RowOptions {
  /** Adds the segments as the implementation gave them. */
  raw?: boolean
  /** Leaves out the ids of attachments. */
  brief?: boolean
}

export const NO_PROTOBUF = 'OneBot 不提供消息的 protobuf 和序列化数据'

export const messageRow = ({ time, sender, segments }: Message, { raw, brief }: RowOptions = {}) => ({
  time,
  user_id: sender.userId,
  name: displayName(sender),
  text: describeSegments(segments, { brief }),
  segments: raw ? JSON.stringify(segments) : undefined,
})
