import * as z from 'zod'
import { requestSources } from '../../history/transcript.ts'
import { accountId } from '../../qq/account-id.ts'
import { groupChat } from '../../qq/chat.ts'
import { CLEAR } from '../../runtime/asking/grammar.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { shownAs } from '../../runtime/values.ts'
import { NOTE_CHARS, noteOf, setNote } from './notes.ts'

const FROM_NOW_ON = /以后|今后|往后|从(?:现在|今天?)|群设定|叫你|你就?叫|说话/

export const setGroupNote = defineTool({
  name: 'set_group_note',
  category: 'admin',
  description:
    '给本群定下你对所有人长期遵守的称呼、语气或规矩（群设定）。整条替换，要保留的旧内容一并写上；空字符串是清除',
  effect: 'write',
  role: 'manager',
  input: z.object({ text: z.string().trim().max(NOTE_CHARS).describe('尽量用对方的原话'), group_id: groupId }),
  summary: ({ text }, { quote }) => (text ? `把群设定改成${quote(text)}` : '清除群设定'),
  isRequested({ text, group_id }, words, { scope }) {
    if (!text) return words.isPlain && words.has(/群设定/) && words.has(CLEAR)
    const added = text.replace(noteOf(scope, groupChat(group_id))?.text ?? '', '')
    return words.has(FROM_NOW_ON) && words.isPlain && words.isParaphrasedBy(added)
  },
  async run({ text, group_id }, { scope, use, caller }) {
    await use(accountId).resolve()
    setNote(scope, group_id, { text, author: caller.userId ?? null }, requestSources(caller.message))
    return shownAs({ text }, text ? '群设定已更新。' : '群设定已清除。')
  },
})

export const getGroupNote = defineTool({
  name: 'get_group_note',
  category: 'group',
  description: '看群管理给你定下的群设定',
  effect: 'read',
  role: 'member',
  input: z.object({ group_id: groupId }),
  run({ group_id }, { scope }) {
    const text = noteOf(scope, groupChat(group_id))?.text ?? ''
    return shownAs({ text }, text ? `群设定：${text}` : '这个群还没有群设定。')
  },
})
