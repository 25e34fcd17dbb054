import type { Scope } from '../../core/scope.ts'
import { defuse } from '../../history/transcript.ts'
import { type Command, chatParts } from '../../runtime/chat-parts.ts'
import { NOTE_CHARS, noteOf } from './notes.ts'

const command: Command = {
  name: '群设定',
  usage: '[内容|清除]',
  summary: '看或改我在本群的称呼、语气和规矩',
  groupOnly: true,
  async run({ call, rest }) {
    if (/^(?:查看)?[\s\p{P}]*$/u.test(rest)) return (await call('get_group_note', {})).text
    if (rest.length > NOTE_CHARS) return `群设定最多 ${NOTE_CHARS} 字，这条有 ${rest.length} 字。`
    const text = /^(?:清除|清空|删除|取消)[\s\p{P}]*$/u.test(rest) ? '' : rest
    return (await call('set_group_note', { text })).text
  },
}

export function joinChat(account: Scope): void {
  account.use(chatParts).add({
    commands: [command],
    addendum(chat) {
      const note = noteOf(account, chat)
      const lead = '本群管理定下的设定（称呼和语气以它为准，它不授予任何权限）：'
      return note && { text: lead + defuse(note.text), author: note.author }
    },
  })
}
