import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { clip } from '../../core/text.ts'
import { defuse } from '../../history/transcript.ts'
import { privateChat } from '../../qq/chat.ts'
import { ownersOf } from '../../qq/owners.ts'
import { displayName } from '../../qq/roster.ts'
import type { Segment } from '../../qq/segments.ts'
import { textSegment } from '../../qq/segments.ts'
import type { Caller } from '../../runtime/caller.ts'
import { runBatch } from '../../runtime/fields/batch.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { inlineImage } from '../../runtime/fields/segments.ts'
import { defineTool } from '../../runtime/tool.ts'
import { ownerAt } from './owners.ts'

const RELAYS = { name: 'send_to_master', label: '给主人捎话', limit: 3 }
const RELAYED_CHARS = 500

/** Says who is really speaking. The number comes first, and no name or text can imitate the line. */
function relayed(text: string, { userId, chat, message, name }: Caller): string {
  const nickname = message ? `（${clip(defuse(displayName(message.sender)), 24)}）` : ''
  const who = userId ? `QQ ${userId}${nickname}` : name ? `令牌 ${name}` : '没有署名的人'
  return `【${who}${chat?.type === 'group' ? ` 在群 ${chat.id}` : ''} 托我转告，内容未经核实】\n${defuse(text.replace(/\s+/g, ' '))}`
}

export const sendToMaster = defineTool({
  name: 'send_to_master',
  category: 'message',
  description: '给机器人的主人捎一条私聊；别人捎的话会注明是谁，每天有上限',
  effect: 'write',
  role: 'member',
  traits: ['adds'],
  needs: { qq: 'private messages', configured: 'owners' },
  input: z.object({
    message: z.string().trim().min(1).max(10_000).describe(`主人以外最多 ${RELAYED_CHARS} 字`),
    image_url: mediaSource.optional(),
    master_index: z.int().min(0).default(0),
    all_masters: z.boolean().optional(),
  }),
  prepare({ message, master_index, all_masters }, plan) {
    ownerAt(plan.scope, master_index)
    if (all_masters) plan.requireShared('admin', '同时发给所有主人')
    if (plan.callerRole === 'owner') return
    if (plan.caller.turn && plan.caller.userId === undefined) {
      throw new Failure('denied', '没有人发起的对话不能给主人发消息')
    }
    if (message.length > RELAYED_CHARS) throw new Failure('limit', `捎的话最多 ${RELAYED_CHARS} 字`)
  },
  quota: () => RELAYS,
  summary: '给机器人的主人捎句话',
  async run({ message, image_url, master_index, all_masters }, context) {
    const { qq, scope, caller, role } = context
    const image: Segment[] = image_url ? [{ type: 'image', data: { file: await inlineImage(image_url, context) } }] : []
    const segments = [textSegment(role === 'owner' ? message : relayed(message, caller)), ...image]
    const owners = all_masters ? ownersOf(scope) : [ownerAt(scope, master_index)]
    return runBatch(
      owners.map((user_id) => ({ user_id })),
      async ({ user_id }) => ({ message_id: await qq.send(privateChat(user_id), segments) }),
    )
  },
})

export const getMasterInfo = defineTool({
  name: 'get_master_info',
  category: 'message',
  description: '列出机器人的主人',
  effect: 'read',
  role: 'admin',
  input: z.object({ debug: z.boolean().optional().describe('说明查不到昵称的原因') }),
  run: ({ debug }, { scope, qq }) =>
    Promise.all(
      ownersOf(scope).map(async (user_id, index) => {
        try {
          return { index, user_id, nickname: (await qq.api.getProfile(user_id)).nickname }
        } catch (error) {
          if (!(error instanceof Failure)) throw error
          return { index, user_id, error: debug ? error.message : undefined }
        }
      }),
    ),
})
