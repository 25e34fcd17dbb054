import { turnContext } from '../../conversation/turn-context.ts'
import type { Scope } from '../../core/scope.ts'
import { chatParts } from '../../runtime/chat-parts.ts'
import { pickStyle } from './persona.ts'
import { personas } from './personas.ts'
import { personaRestriction } from './restriction.ts'

export function joinChat(account: Scope): void {
  account.use(chatParts).add({
    character: (chat) => account.use(personas).of(chat),
    restriction: (chat) => personaRestriction(account, chat),
  })
  // A style differs from turn to turn, so it goes at the end of the prompt, where it costs no cached prefix.
  account.use(turnContext).add(({ chat }) => {
    const style = pickStyle(account.use(personas).of(chat).styles, Math.random())
    return style ? [`这一轮的语气：${[style.name, style.note].filter(Boolean).join('，')}`] : []
  })
}
