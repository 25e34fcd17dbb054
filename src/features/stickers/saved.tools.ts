import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { stickerSegment } from '../../media/segments.ts'
import { type Chat, groupChat, privateChat } from '../../qq/chat.ts'
import type { Caller } from '../../runtime/caller.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { deliver } from '../media/deliver.ts'
import { stickerPicker } from './picker.ts'
import { type SavedSticker, stickerStore } from './store.ts'
import { stickerWish } from './wish.ts'

const DAILY_SAVES = { name: 'stickers', label: '收藏表情', limit: 30 }

const index = z.int().min(0).describe('见 list_saved_emojis')

/** Whose collection is meant. With no chat at all, the one that every chat shares. */
function collectionOf(
  { group_id, user_id }: { group_id?: number; user_id?: number },
  caller: Caller,
): Chat | undefined {
  return group_id ? groupChat(group_id) : user_id ? privateChat(user_id) : caller.chat
}

function stickerAt(saved: SavedSticker[], position: number): SavedSticker {
  const sticker = saved[position]
  if (sticker) return sticker
  throw saved.length === 0
    ? new Failure('param', '这里还没有收藏表情', { hint: '先用 save_emoji' })
    : new Failure('param', `index：只能是 0 到 ${saved.length - 1}`)
}

export const saveEmoji = defineTool({
  name: 'save_emoji',
  category: 'emoji',
  description: '把图片收藏为本会话的表情；不在会话里时各会话共用',
  effect: 'write',
  role: 'member',
  input: z.object({
    image_url: mediaSource.describe('网址，或 parse_image 给的 file'),
    reason: z.string().trim().max(200).default('').describe('画面和情绪，以后按它查找'),
    ...eitherChat,
  }),
  prepare(args, plan) {
    if (!collectionOf(args, plan.caller)) plan.require('admin', '收藏各会话共用的表情')
  },
  quota: () => DAILY_SAVES,
  summary: '把一张图片收藏为表情',
  async run(args, context) {
    const { use, caller } = context
    const image = await args.image_url.load(context, 'image')
    const { index, isNew } = await use(stickerStore).save(collectionOf(args, caller), image, args.reason, caller.userId)
    return { index, note: isNew ? undefined : '之前已经收藏过了' }
  },
})

export const listSavedEmojis = defineTool({
  name: 'list_saved_emojis',
  category: 'emoji',
  description: '列出收藏的表情',
  effect: 'read',
  role: 'member',
  input: z.object({
    query: stickerWish.query.describe('按情绪或标签查找，角色的表情也算'),
    ...paging,
    ...eitherChat,
  }),
  run(args, { use, caller }) {
    if (args.query) return page(use(stickerPicker).preview(collectionOf(args, caller), args.query), args)
    const saved = use(stickerStore).list(collectionOf(args, caller))
    return page(
      saved.map(({ description, uses, time }, index) => ({ index, description, uses, saved: new Date(time) })),
      args,
    )
  },
})

export const sendSavedEmoji = defineTool({
  name: 'send_saved_emoji',
  category: 'emoji',
  description: '发一张收藏的表情；不填 index 就随机',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z
    .object({ index: index.optional(), random: z.boolean().optional(), ...eitherChat })
    .refine(({ index, random }) => random !== false || index !== undefined, 'random 是 false 时要填 index'),
  unused: ({ index }) => ({ random: index !== undefined }),
  prepare: (_args, plan) => plan.showsTarget(),
  summary: '发一张收藏的表情',
  async run(args, context) {
    const store = context.use(stickerStore)
    const saved = store.list(collectionOf(args, context.caller) ?? context.target)
    const position = args.index ?? Math.floor(Math.random() * saved.length)
    const sticker = stickerAt(saved, position)
    return {
      ...(await deliver(context, stickerSegment(store.take(sticker)))),
      index: position,
      sticker: sticker.description,
    }
  },
})

export const deleteSavedEmoji = defineTool({
  name: 'delete_saved_emoji',
  category: 'emoji',
  description: '删除一张收藏的表情，其后的 index 会前移',
  effect: 'destructive',
  role: 'manager',
  input: z.object({ index, ...eitherChat }).transform((args) => ({ ...args, sticker: 0 })),
  prepare(args, plan) {
    const sticker = stickerAt(plan.scope.use(stickerStore).list(collectionOf(args, plan.caller)), args.index)
    if (sticker.isShared) plan.requireShared('admin', '删除各会话共用的表情')
    plan.note(`表情：${sticker.description || '（没有描述）'}`)
    // Part of what is confirmed, so that a list which shifts meanwhile cannot change the victim.
    args.sticker = sticker.id
  },
  summary: () => '删除一张收藏的表情',
  run({ sticker, index }, { use }) {
    use(stickerStore).remove(sticker)
    return { deleted: index }
  },
})
