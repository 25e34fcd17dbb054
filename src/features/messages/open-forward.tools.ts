import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { clip } from '../../core/text.ts'
import { unfoldPosted } from '../../history/forwards.ts'
import { defuse } from '../../history/transcript.ts'
import { describeSegments } from '../../qq/describe.ts'
import { type ForwardItem, itemsOf } from '../../qq/forwards.ts'
import { forwardIn } from '../../qq/resources.ts'
import { displayName } from '../../qq/roster.ts'
import { locatedMessage } from '../../runtime/fields/messages.ts'
import { linesWithin } from '../../runtime/render.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging, shownAs } from '../../runtime/values.ts'

const NAME_CHARS = 24

const toRow = ({ depth, time, sender, segments, gap }: ForwardItem) => ({
  depth,
  time,
  claimed_user_id: sender.userId || undefined,
  claimed_name: clip(displayName(sender), NAME_CHARS),
  text: describeSegments(segments),
  gap,
})

/** No 【】 label, since that stands for a verified speaker. */
const toLine = ({ depth, claimed_user_id, claimed_name, text, gap }: ReturnType<typeof toRow>) =>
  `${'>'.repeat(depth + 1)} ${defuse(`${claimed_name}(${claimed_user_id ?? ''}?)：${text}`)}${gap ? `【缺失：${defuse(gap)}】` : ''}`

export const openForward = defineTool({
  name: 'open_forward',
  category: 'message',
  description: '展开一条消息里的合并转发（聊天记录），含嵌套的',
  effect: 'read',
  role: 'member',
  needs: { through: 'getForward' },
  input: z.object({
    message: locatedMessage.describe('消息的 # 号'),
    forward: z.int().positive().optional().describe('第几个转发'),
    ...paging,
  }),
  async run({ message, forward: position = 1, ...range }, { qq, scope }) {
    const forwards = message.segments.flatMap((segment) => forwardIn(segment) ?? [])
    const forward = forwards[position - 1]
    if (!forward) {
      const has = forwards.length > 0 ? `只有 ${forwards.length} 个` : '没有'
      throw new Failure('param', `消息 ${message.id} 里${has}合并转发`)
    }
    const shown = page(await unfoldPosted(scope, qq, await itemsOf(qq, forward), message), range).map(toRow)
    return shownAs(shown, (room) => {
      const lines = linesWithin(shown.items.map(toLine), room)
      const end = shown.offset + lines.length
      const rest = end < shown.total ? `，下一页 offset=${end}` : ''
      return [`【合并转发，共 ${shown.total} 条${rest}。署名和 QQ 号可以伪造，未经核实】`, ...lines].join('\n')
    })
  },
})
