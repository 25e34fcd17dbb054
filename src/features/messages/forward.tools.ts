import * as z from 'zod'
import { splitNaturally } from '../../conversation/split.ts'
import { Failure } from '../../core/failure.ts'
import { isSameChat, privateChat } from '../../qq/chat.ts'
import { type RawSegment, textSegment, toSegments } from '../../qq/segments.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { numberOrName } from '../../runtime/fields/members.ts'
import { unixSeconds } from '../../runtime/fields/messages.ts'
import { messagesReference, rawSegments } from '../../runtime/fields/segments.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { countMessages, deliver, interval, messageText } from './outgoing.ts'
import { ownerAt } from './owners.ts'

const MOST_ITEMS = 100
const MOST_DIRECT = 20
const MARKUP = /(\[@[^\]\s]{1,100}\]|\[(?:图片|image|img)[:：][^\]\s]+\]|\[(?:表情|face)[:：]\d{1,6}\])/

const short = z.string().max(100).optional()
const body = z.union([messageText, rawSegments])
const asSegments = (given: string | RawSegment[]) => (typeof given === 'string' ? [textSegment(given)] : given)

/** Text in which `[@123]` is a mention, `[图片:url]` a picture and `[表情:14]` a face. */
function fromMarkup(text: string): RawSegment[] {
  return text.split(MARKUP).flatMap((part, position) => {
    if (position % 2 === 0) return part ? textSegment(part) : []
    if (part.startsWith('[@')) return { type: 'at', data: { qq: part.slice(2, -1) } }
    const value = part.slice(part.search(/[:：]/) + 1, -1)
    return /^\[(表情|face)/.test(part)
      ? { type: 'face', data: { id: value } }
      : { type: 'image', data: { file: value } }
  })
}

const nodes = z
  .array(
    z.object({
      user_id: numberOrName.optional().describe('署名，默认机器人'),
      nickname: short,
      message: body.describe('文字里可写 [@QQ号]、[图片:网址]'),
      time: unixSeconds.optional().describe('Unix 秒'),
    }),
  )
  .min(1)
  .max(MOST_ITEMS)
  .transform((items) =>
    items.map(({ message, ...author }) => ({
      type: 'node',
      data: { ...author, content: typeof message === 'string' ? fromMarkup(message) : message },
    })),
  )

const ownNode = (content: RawSegment[], nickname?: string): RawSegment => ({
  type: 'node',
  data: { nickname, content },
})

/** The first owner's private chat. What was meant for them must not go to a chat that was named as well. */
const toMaster = new Reference('chat', (plan) => {
  const chat = privateChat(ownerAt(plan.scope, 0))
  if (plan.chats.some((named) => !isSameChat(named, chat))) {
    throw new Failure('param', 'to_master、group_id 和 user_id 只能填一个')
  }
  plan.touch(chat)
  return true
})

export const sendForwardMsg = defineTool({
  name: 'send_forward_msg',
  category: 'message',
  description: '把多条内容打包成一条合并转发；署别人的名需要 admin',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'prepareForward' },
  input: z
    .object({
      messages: nodes,
      ...eitherChat,
      to_master: z.boolean().optional(),
      prompt: short.describe('外显文字'),
      summary: short,
      source: short.describe('标题'),
    })
    .transform(({ messages, group_id, user_id, to_master, ...cover }) => ({
      to: { group_id, user_id, master: to_master ? toMaster : undefined },
      messages: messagesReference([messages]),
      cover,
    })),
  aliases: {
    send_long_msg: {
      description: '把几段内容以机器人的名义打包成一条合并转发',
      input: z
        .object({ messages: z.array(body).min(1).max(MOST_ITEMS), ...eitherChat })
        .transform(({ messages, group_id, user_id }) => ({
          to: { group_id, user_id, master: undefined },
          messages: messagesReference([messages.map((message) => ownNode(asSegments(message)))]),
          cover: {},
        })),
    },
  },
  prepare: countMessages,
  summary: '发一条合并转发',
  run: deliver,
})

export const makeForwardMsg = defineTool({
  name: 'make_forward_msg',
  category: 'message',
  description: '只构造合并转发的节点，不发送；结果可作 send_raw_message 的 segments，或嵌进另一个转发',
  effect: 'read',
  role: 'member',
  input: z.object({ messages: nodes, format: z.enum(['onebot', 'icqq']).default('onebot') }),
  run({ messages, format }) {
    const flat = messages.map(({ data: { content, ...author } }) => ({
      ...author,
      message: content.map(({ type, data }) => ({ type, ...data })),
    }))
    return JSON.stringify(format === 'icqq' ? flat : messages)
  },
})

export const sendLongMessage = defineTool({
  name: 'send_long_message',
  category: 'message',
  description: '发很长的文字：自动分段，逐条发或折成合并转发',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z
    .object({
      content: z.string().trim().min(1).max(100_000),
      mode: z.enum(['forward', 'direct', 'auto']).default('auto'),
      chunk_size: z.int().min(1).max(4000).default(2000),
      sender_name: short,
      prompt: short,
      summary: short,
      ...eitherChat,
    })
    .transform(({ content, mode, chunk_size, sender_name, prompt, summary, ...chat }, context) => {
      const most = mode === 'direct' ? MOST_DIRECT : MOST_ITEMS
      const pieces = content.length > most * chunk_size ? [] : splitNaturally(content, chunk_size)
      if (pieces.length === 0 || pieces.length > most) {
        context.addIssue({ code: 'custom', message: `分段会超过 ${most} 段，请调大 chunk_size 或用 forward` })
      }
      const messages = pieces.map(asSegments)
      const isFolded = mode === 'forward' || (mode === 'auto' && pieces.length > 1)
      const outgoing = new Reference('content', async (plan) => {
        const mayFold = isFolded && (pieces.length > MOST_DIRECT || (await plan.qq.has('prepareForward')))
        const nodes = messages.map((message) => ownNode(message, sender_name))
        return messagesReference(mayFold ? [nodes] : messages).resolve(plan)
      })
      return { ...chat, messages: outgoing, cover: { prompt, summary } }
    }),
  unused: ({ mode }) => (mode === 'direct' ? { sender_name: true, prompt: true, summary: true } : {}),
  prepare: countMessages,
  summary: '发一段长文字',
  run: deliver,
})

/** A forward's item, whose author is then dropped, or one segment. */
const directItem = z
  .object({
    message: body.optional(),
    content: body.optional(),
    user_id: short,
    nickname: short,
    type: short,
    data: z.record(z.string(), z.unknown()).optional(),
  })
  .transform(({ message, content, ...segment }) => message ?? content ?? toSegments(segment))

export const sendForwardDirect = defineTool({
  name: 'send_forward_direct',
  category: 'message',
  description: '把几条内容以机器人的名义一条一条发出，不打包',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z
    .object({
      messages: z
        .array(z.union([messageText, directItem]))
        .min(1)
        .max(MOST_DIRECT),
      interval,
      ...eitherChat,
    })
    .transform(({ messages, ...rest }) => ({ ...rest, messages: messagesReference(messages.map(asSegments)) })),
  prepare: countMessages,
  summary: '连着发几条消息',
  run: deliver,
})
