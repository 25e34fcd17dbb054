import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { isServed } from '../../runtime/admission.ts'
import { type Command, chatParts } from '../../runtime/chat-parts.ts'
import { editableConfig } from '../../runtime/editable-config.ts'
import { addingOwner, ownerCodes } from './owner-codes.ts'

const command: Command = {
  name: '绑定',
  usage: '<绑定码>',
  summary: '成为主人；绑定码在面板里',
  admits: (scope, userId) => scope.use(ownerCodes).mayTry(userId),
  run({ scope, caller: { userId, chat }, rest }) {
    const file = editableConfig(scope)
    if (!scope.use(ownerCodes).redeem(userId, rest)) return '绑定码不对，或者已经用过、过期了。面板里可以取到新的。'
    file.save(addingOwner(file, userId))
    scope.use(logger).info(`${userId} 用绑定码成为了主人`)
    const next =
      chat.type === 'group' && isServed(scope, chat)
        ? '发 #帮助 看命令。'
        : '想让我在哪个群工作，就在那里 @ 我发 #启用。'
    return `绑定成功，你现在是我的主人。${next}`
  },
}

export const joinChat = (account: Scope): void => account.use(chatParts).add({ commands: [command] })
