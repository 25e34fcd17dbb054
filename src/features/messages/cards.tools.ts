import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { addressGuard } from '../../net/guard.ts'
import { parseHttpUrl } from '../../net/url.ts'
import type { RawSegment } from '../../qq/segments.ts'
import { nodeSegment, type Segment, textSegment } from '../../qq/segments.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { messageNumber } from '../../runtime/fields/messages.ts'
import { authorOf, locateOriginal } from '../../runtime/fields/nodes.ts'
import { messagesReference, requireSendable } from '../../runtime/fields/segments.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { countMessages, deliver, messageText } from './outgoing.ts'
import { fallbackId } from './which-message.ts'

const words = z.string().max(200).optional()
const link = z.string().trim().max(2000).optional()

const card = z.object({
  template: z.enum(['link', 'image', 'news', 'json', 'xml']),
  title: words,
  desc: words,
  url: link,
  image: link.describe('图片网址'),
  source: words,
  data: z.string().max(20_000).optional().describe('json 或 xml 的原文'),
})

function cardSegment(given: z.output<typeof card>, context: z.RefinementCtx): RawSegment {
  const { template, title = template === 'image' ? '[图片]' : '', desc = '', image = '', source = '', data } = given
  if (template === 'json' || template === 'xml') return { type: template, data: { data } }
  const { url = template === 'image' ? image : '' } = given
  if (!url || !title) {
    context.addIssue({
      code: 'custom',
      message: `${template} 卡片需要 ${template === 'image' ? 'image' : 'title 和 url'}`,
    })
  }
  const news = { title, desc, jumpUrl: url, preview: image, tag: source }
  const ark = { app: 'com.tencent.structmsg', view: 'news', ver: '0.0.0.1', prompt: title, meta: { news } }
  return { type: 'json', data: { data: ark } }
}

export const sendCard = defineTool({
  name: 'send_card',
  category: 'message',
  description: '发链接卡片，或自己写的 JSON、XML 卡片；QQ 可能不显示未签名的卡片',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'json segment' },
  input: card.extend(eitherChat).transform(({ group_id, user_id, ...given }, context) => ({
    group_id,
    user_id,
    links: [given.url || [], given.image || []].flat(),
    messages: messagesReference([[cardSegment(given, context)]]),
  })),
  prepare: countMessages,
  summary: '发一张卡片',
  async run(args, context) {
    // Each reader's QQ would open them, from inside that reader's network.
    for (const url of args.links) await context.use(addressGuard).refusePrivate(parseHttpUrl(url))
    return deliver(args, context)
  },
})

/** The card in a real message, by default the quoted one. It is sent as QQ signed it. */
const receivedCard = (id: number | undefined, forwardAs: { nickname?: string } | undefined) =>
  new Reference('content', async (plan) => {
    const messageId = id ?? (await fallbackId(plan.caller, 'quoted'))
    const { segments } = await locateOriginal(plan, messageId)
    const found = segments.find((segment) => segment.type === 'json' || segment.type === 'xml')
    if (!found) throw new Failure('param', `消息 ${messageId} 里没有卡片`)
    await requireSendable(plan.qq, found.type)
    plan.lookups.markPrivate(plan.leavesCurrentChat)
    const content: Segment[] = [{ type: found.type, data: { data: found.data.data } }]
    return [forwardAs ? [nodeSegment(await authorOf(plan, forwardAs), content)] : content]
  })

export const resendQuotedCard = defineTool({
  name: 'resend_quoted_card',
  category: 'message',
  description: '把被引用的卡片原样再发一次',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'json segment' },
  input: z
    .object({
      ...eitherChat,
      message_id: messageNumber.optional().describe('默认被引用的消息'),
      as_forward: z.boolean().optional(),
      forward_nickname: words,
    })
    .transform(({ message_id, forward_nickname, as_forward = Boolean(forward_nickname), ...chat }) => ({
      ...chat,
      messages: receivedCard(message_id, as_forward ? { nickname: forward_nickname } : undefined),
    })),
  prepare: countMessages,
  summary: () => '把那张卡片再发一次',
  run: deliver,
})

const BUTTON_KINDS = { link: 0, callback: 1, input: 2 }
const BUTTONS_A_ROW = 5
const ANYONE_MAY_PRESS = { type: 2 }
const NO_BUTTONS = '用 send_group_message 把选项写成文字'

export const sendButton = defineTool({
  name: 'send_button',
  category: 'message',
  description: '发带按钮的消息',
  effect: 'write',
  role: 'member',
  traits: ['speaks', 'sends query'],
  needs: { qq: 'keyboard segment' },
  alternative: NO_BUTTONS,
  input: z
    .object({
      content: messageText.optional(),
      buttons: z
        .array(
          z.object({
            text: z.string().min(1).max(40),
            data: link,
            type: z.enum(['input', 'link', 'callback']).optional(),
          }),
        )
        .min(1)
        .max(BUTTONS_A_ROW ** 2),
      ...eitherChat,
    })
    .transform(({ content, ...rest }) => ({
      ...rest,
      messages: messagesReference([[textSegment(content || '请选择')]]),
    })),
  prepare: countMessages,
  summary: '发一条带按钮的消息',
  async run({ messages, buttons }, context) {
    if (!(await context.qq.has('keyboard segment'))) {
      throw new Failure('unsupported', '当前协议端不能发按钮', { hint: NO_BUTTONS })
    }
    const keys = buttons.map(({ text, data = text, type = 'input' }, index) => ({
      id: String(index + 1),
      render_data: { label: text, visited_label: text, style: 1 },
      action: { type: BUTTON_KINDS[type], permission: ANYONE_MAY_PRESS, unsupport_tips: '请升级 QQ', data },
    }))
    const rows = []
    while (keys.length > 0) rows.push({ buttons: keys.splice(0, BUTTONS_A_ROW) })
    return deliver({ messages: [[...messages.flat(), { type: 'keyboard', data: { content: { rows } } }]] }, context)
  },
})
