import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { clip } from '../../core/text.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'

const LISTED_CHARS = 300

export const getGroupNotice = defineTool({
  name: 'get_group_notice',
  category: 'group',
  description: '读群公告；给 index 看某一条的全文',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listAnnouncements' },
  input: z.object({ group_id: groupId, index: z.int().min(1).optional(), ...paging }),
  async run({ group_id, index, offset, limit = 10 }, { qq }) {
    const notices = await qq.api.listAnnouncements(group_id)
    if (index === undefined) {
      return page(notices, { offset, limit }).map((notice) => ({ ...notice, text: clip(notice.text, LISTED_CHARS) }))
    }
    if (index > notices.length) throw new Failure('param', `index：群里只有 ${notices.length} 条公告`)
    return notices[index - 1]
  },
})
