import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { gaps } from '../../history/gaps.ts'
import { history } from '../../history/history.ts'
import { searchableText } from '../../history/indexing.ts'
import { fetchUnrecalled } from '../../history/lookup.ts'
import { groupChat } from '../../qq/chat.ts'
import type { Message } from '../../qq/events.ts'
import { MAX_QUERY_CHARS } from '../../retrieval/substring-index.ts'
import { fold, keywordsOf } from '../../retrieval/tokens.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { listMessages } from './listing.ts'

const SCANNED = 300
const PREVIEW_CHARS = 160

export const searchGroupHistory = defineTool({
  name: 'search_group_history',
  category: 'search',
  description: '按关键词搜一个群的聊天记录，机器人没保存的近期消息也搜',
  effect: 'read',
  role: 'member',
  input: z.object({
    keyword: z.string().trim().min(1).max(MAX_QUERY_CHARS),
    group_id: groupId,
    limit: z.int().min(1).max(100).default(10),
  }),
  async run({ keyword, group_id, limit }, { qq, scope, use }) {
    const chat = groupChat(group_id)
    const terms = keywordsOf(keyword)
    const matches = ({ segments }: Message) => terms.every((term) => fold(searchableText(segments)).includes(term))
    await use(gaps).fill(chat)
    const found: Message[] = use(history).search(chat, { query: keyword, limit: limit + 1 })
    let searched = '搜了保存的记录'
    try {
      // The store lacks whatever was said while the bot was not listening.
      if (found.length <= limit) {
        const { messages } = await fetchUnrecalled(scope, qq, chat, SCANNED)
        const known = new Set(found.map(({ id }) => id))
        found.push(...messages.filter((message) => !known.has(message.id) && matches(message)).reverse())
        searched += `和协议端最近的 ${messages.length} 条`
      }
    } catch (error) {
      if (!(error instanceof Failure) || use(history).recent(chat, 1).length === 0) throw error
      searched += `；协议端的历史没取到（${error.message}）`
    }
    const shown = found.sort((a, b) => +b.time - +a.time).slice(0, limit)
    const note =
      found.length > limit
        ? '还有更早的：加大 limit，或用 recall_chat 翻页'
        : [searched, use(gaps).describe(chat)].filter(Boolean).join('\n')
    const overflow = { keeps: 'first', note: () => '一次放不下，还有更早的：用 recall_chat 翻页' } as const
    return listMessages(scope, shown, { maxChars: PREVIEW_CHARS, focus: terms, note, overflow })
  },
})
