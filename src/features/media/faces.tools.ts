import * as z from 'zod'
import { foldWidthAndCase } from '../../core/text.ts'
import { FACES } from '../../qq/faces.ts'
import { eitherChat, groupId } from '../../runtime/fields/chats.ts'
import { memberId } from '../../runtime/fields/members.ts'
import { defineTool } from '../../runtime/tool.ts'
import { caption, deliver } from './deliver.ts'

const stickerId = z.string().trim().min(1).max(100)

export const sendFace = defineTool({
  name: 'send_face',
  category: 'media',
  description: '发 QQ 自带的小表情；id 见 get_face_list',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z.object({ id: z.int().min(0).max(9999), message: caption, ...eitherChat }),
  summary: '发一个表情',
  run: ({ id, message }, context) => deliver(context, { type: 'face', data: { id } }, { text: message }),
})

export const getFaceList = defineTool({
  name: 'get_face_list',
  category: 'media',
  description: '列出 QQ 自带小表情的 id 和名字',
  effect: 'read',
  role: 'member',
  input: z.object({ keyword: z.string().trim().max(20).optional() }),
  run: ({ keyword = '' }) =>
    Array.from(FACES, ([id, name]) => ({ id, name })).filter(({ name }) =>
      foldWidthAndCase(name).includes(foldWidthAndCase(keyword)),
    ),
})

export const sendMface = defineTool({
  name: 'send_mface',
  category: 'media',
  description: '发商城表情；ID 来自 parse_mface',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { qq: 'mface segment' },
  alternative: '用 send_image 发它的图片',
  input: z.object({
    emoji_id: stickerId.regex(/^\w+$/),
    emoji_package_id: stickerId.regex(/^\d{1,10}$/, '应为数字'),
    key: stickerId.optional(),
    summary: stickerId.optional(),
    ...eitherChat,
  }),
  summary: '发一个商城表情',
  run: ({ emoji_id, emoji_package_id, key = '', summary = '[商城表情]' }, context) =>
    deliver(context, { type: 'mface', data: { emoji_id, emoji_package_id: Number(emoji_package_id), key, summary } }),
})

export const sendDice = defineTool({
  name: 'send_dice',
  category: 'media',
  description: '发 QQ 的骰子动画，点数由 QQ 决定',
  effect: 'write',
  role: 'member',
  traits: ['repeatable', 'speaks'],
  needs: { qq: 'dice segment' },
  input: z.object(eitherChat),
  summary: '掷一次骰子',
  run: (_args, context) => deliver(context, { type: 'dice', data: {} }),
})

export const sendRps = defineTool({
  name: 'send_rps',
  category: 'media',
  description: '发 QQ 的猜拳动画，出什么由 QQ 决定',
  effect: 'write',
  role: 'member',
  traits: ['repeatable', 'speaks'],
  needs: { qq: 'rps segment' },
  input: z.object(eitherChat),
  summary: '猜一次拳',
  run: (_args, context) => deliver(context, { type: 'rps', data: {} }),
})

export const sendGift = defineTool({
  name: 'send_gift',
  category: 'media',
  description: '送群礼物',
  effect: 'write',
  role: 'member',
  needs: { qq: 'sendGift' },
  alternative: '可以用 send_like 点赞，或用 poke_user 戳一戳',
  input: z.object({ user_id: memberId, gift_id: z.int().min(0), group_id: groupId }),
  summary: '送一份群礼物',
  run: ({ group_id, user_id, gift_id }, { qq }) => qq.api.sendGift(group_id, user_id, gift_id),
})
