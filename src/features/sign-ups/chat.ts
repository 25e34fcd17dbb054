import type { Scope } from '../../core/scope.ts'
import { type Command, chatParts } from '../../runtime/chat-parts.ts'
import { isOnlyAnEntry } from './entries.ts'

const tally: Command = {
  name: '统计',
  usage: '[编号]',
  summary: '看报名或投票结果',
  groupOnly: true,
  async run({ call, rest }) {
    const [id] = /\d{1,9}/.exec(rest.normalize('NFKC')) ?? []
    return (await call('get_tally', id ? { id: Number(id) } : {})).text
  },
}

export function joinChat(account: Scope): void {
  account.use(chatParts).add({
    commands: [tally],
    intercept: (message) => (isOnlyAnEntry(account, message) ? 'sign-up entry' : undefined),
  })
}
