import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { clip } from '../../core/text.ts'
import type { Verb } from '../../runtime/asking/grammar.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { inlineImage } from '../../runtime/fields/segments.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'

const PREVIEW_CHARS = 60
const POST_NOTICE: Verb = { says: /(?:置顶)?的?群?公告/, with: /发布?|[写挂贴]|更新|^ *群?公告/ }

export const sendGroupNotice = defineTool({
  name: 'send_group_notice',
  category: 'admin',
  description: '发群公告',
  effect: 'write',
  role: 'manager',
  traits: ['adds'],
  needs: { botRole: 'admin', qq: 'postAnnouncement' },
  input: z.object({
    group_id: groupId,
    content: z.string().trim().min(1).max(5000),
    image: mediaSource.optional(),
    pinned: z.boolean().optional().describe('置顶'),
    confirm_required: z.boolean().optional().describe('要成员确认收到，默认要'),
  }),
  summary: ({ content, image, pinned }, { quote }) =>
    `发${pinned ? '置顶' : ''}公告${quote(content)}${image ? `，配图${quote(image)}` : ''}`,
  isRequested: ({ content, image, pinned }, words) =>
    !image &&
    (!pinned || words.has(/置顶/)) &&
    words.orders(POST_NOTICE).some(({ gives }) => gives(content) || content === words.quoted?.text.trim()),
  async run({ group_id, content, image, ...options }, context) {
    const body = { content, image: image && (await inlineImage(image, context)) }
    await context.qq.api.postAnnouncement(group_id, { ...body, ...options })
    return '公告已发布'
  },
})

/** A notice of the target group, by its id or its place in the list. */
const noticeReference = (which: string | number) =>
  new Reference('content', async (plan) => {
    if (typeof which === 'string' && !plan.caller.turn) return which
    const notices = await plan.qq.api.listAnnouncements(plan.groupId)
    plan.lookups.markPrivate(plan.leavesCurrentChat)
    const notice = notices.find(({ notice_id, index }) => which === notice_id || which === index)
    if (!notice) {
      throw new Failure('onebot', `目标不存在：群里有 ${notices.length} 条公告，没有 ${which}`, {
        hint: '用 get_group_notice 查看',
      })
    }
    plan.note(`公告：${clip(notice.text, PREVIEW_CHARS)}`)
    return notice.notice_id
  })

export const deleteGroupNotice = defineTool({
  name: 'delete_group_notice',
  category: 'admin',
  description: '删除一条群公告',
  effect: 'destructive',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'deleteAnnouncement' },
  input: z
    .object({
      group_id: groupId,
      notice_id: z.string().min(1).max(200).optional(),
      index: z.int().min(1).optional().describe('第几条'),
    })
    .transform(({ group_id, ...which }, context) => ({
      group_id,
      notice_id: noticeReference(exactlyOne<string | number>(which, context)),
    })),
  summary: () => '删除一条群公告',
  async run({ group_id, notice_id }, { qq }) {
    await qq.api.deleteAnnouncement(group_id, notice_id)
    return { deleted: notice_id }
  },
})

export const setGroupPortrait = defineTool({
  name: 'set_group_portrait',
  category: 'admin',
  description: '换群头像',
  // The picture that it replaces is gone for good.
  effect: 'destructive',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'setPortrait' },
  input: z.object({ group_id: groupId, file: mediaSource }),
  summary: ({ file }, { quote }) => `把群头像换成${quote(file)}`,
  async run({ group_id, file }, context) {
    await context.qq.api.setPortrait(group_id, await inlineImage(file, context))
    return '群头像已更换'
  },
})

export const getGroupAtAllRemain = defineTool({
  name: 'get_group_at_all_remain',
  category: 'admin',
  description: '查今天还能 @全体成员 几次',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getAtAllRemain' },
  input: z.object({ group_id: groupId }),
  run: ({ group_id }, { qq }) => qq.api.getAtAllRemain(group_id),
})
