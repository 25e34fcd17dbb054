import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import type { Message } from '../../qq/events.ts'
import { type ForwardItem, itemsOf } from '../../qq/forwards.ts'
import { forwardIn } from '../../qq/resources.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { locateMessage, messageNumber, resourceId, storeOf } from '../../runtime/fields/messages.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { messageRow, NO_PROTOBUF, type RowOptions } from './message-row.ts'
import { fallbackId } from './which-message.ts'

interface Wanted extends RowOptions {
  id?: Reference<string>
  /** The message that holds the forward; or, unchecked, whatever the implementation takes for its id. */
  holder?: Reference<(Message & { record?: number }) | string>
  max_depth?: number
  wantsProtobuf?: boolean
  offset?: number
  limit?: number
}

const flag = z.boolean().optional()
const alwaysFlat = flag.describe('总是展平，depth 是层数')
const maxDepth = z.int().min(1).max(20).optional()

const holderOf = (given: string | undefined) =>
  given === undefined
    ? undefined
    : new Reference<Message | string>('content', (plan) => {
        if (plan.isUnconfined) return given
        const id = messageNumber.safeParse(Number(given)).data
        if (!id) throw new Failure('param', 'message_id：不是消息 ID；转发自己的 ID 填在 id')
        return locateMessage(plan, id)
      })

const eitherId = { id: resourceId.optional(), message_id: z.string().min(1).max(2000).optional(), ...paging }

function oneOf({ id, message_id }: { id?: Reference<string>; message_id?: string }, context: z.RefinementCtx) {
  exactlyOne<unknown>({ id, message_id }, context)
  return { id, holder: holderOf(message_id) }
}

/** A message that holds no forward is its own only item. */
async function outermost(id: string | undefined, holder: Message | string | undefined, { qq }: ToolContext) {
  if (typeof holder === 'string') return qq.api.getForwardInMessage(holder)
  if (!holder) return qq.api.getForward(id ?? '')
  const forward = holder.segments.map(forwardIn).find(Boolean)
  return forward ? itemsOf(qq, forward) : [holder]
}

export const getForwardMsg = defineTool({
  name: 'get_forward_msg',
  category: 'message',
  description: '读合并转发的内容；id 和 message_id 填一个',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getForward' },
  input: z
    .object({ ...eitherId, max_depth: maxDepth, include_raw: flag, extract_proto: flag, extract_serialized: flag })
    .transform(
      ({ message_id, include_raw, extract_proto, extract_serialized, ...rest }, context): Wanted => ({
        ...rest,
        ...oneOf({ id: rest.id, message_id }, context),
        raw: include_raw,
        wantsProtobuf: extract_proto || extract_serialized,
      }),
    ),
  unused: ({ forward_id }) => ({ message_id: forward_id }),
  aliases: {
    extract_forward_data: {
      description: '按转发的 ID 读它的内容，含嵌套的',
      input: z
        .object({
          id: resourceId,
          max_depth: maxDepth,
          include_msgrecord: flag.describe('附上原始消息段'),
          include_proto: flag,
          include_serialized: flag,
          flatten_nested: alwaysFlat,
          ...paging,
        })
        .transform(({ include_msgrecord, include_proto, include_serialized, flatten_nested, ...rest }) => ({
          ...rest,
          raw: include_msgrecord,
          wantsProtobuf: include_proto || include_serialized,
        })),
    },
    deep_parse_message: {
      description: '逐层展开一个合并转发或一条消息，默认是被引用的那条',
      input: z
        .object({
          forward_id: resourceId.optional(),
          message_id: messageNumber.optional(),
          max_depth: maxDepth,
          include_images: z.boolean().default(true).describe('附上图片的 ID'),
          flatten: alwaysFlat,
          ...paging,
        })
        .transform(({ forward_id, message_id, include_images, flatten, ...rest }) => {
          const locate = async (plan: CallPlan) =>
            locateMessage(plan, message_id ?? (await fallbackId(plan.caller, 'quoted or current')))
          const source = forward_id ? { id: forward_id } : { holder: new Reference('content', locate) }
          return { ...rest, ...source, brief: !include_images }
        }),
    },
  },
  async run({ id, holder, max_depth, wantsProtobuf, offset, limit, ...shown }, context) {
    const { scope, qq, caller } = context
    let items: (Message & Partial<ForwardItem>)[] = await outermost(id, holder, context)
    if (!caller.verbatim) {
      const store = await storeOf(context)
      const stored = id ? store?.withResource(id, caller.chat) : store?.find(Number(holder))
      const posting = (typeof holder === 'object' ? holder : stored) ?? { chat: undefined }
      const { unfoldPosted } = await import('../../history/forwards.ts')
      items = await unfoldPosted(scope, qq, items, posting, max_depth)
    }
    const rows = page(items, { offset, limit }).map(({ depth, gap, ...item }) => ({
      depth: depth || undefined,
      ...messageRow(item, shown),
      gap,
    }))
    if (caller.verbatim) return rows
    return { note: `署名和 QQ 号可以伪造，未经核实${wantsProtobuf ? `；${NO_PROTOBUF}` : ''}`, messages: rows }
  },
})
