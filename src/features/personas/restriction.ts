import type { TurnTopic } from '../../conversation/turn-context.ts'
import type { Scope } from '../../core/scope.ts'
import type { Chat } from '../../qq/chat.ts'
import type { Caller, Restriction } from '../../runtime/caller.ts'
import { hasTrait, namesOf } from '../../runtime/catalog.ts'
import { allowsTool } from './persona.ts'
import { personas } from './personas.ts'

/** Narrows a caller to the tools that the chat's persona lists, and those without which no turn works. */
export function personaRestriction(scope: Scope, chat: Chat): Restriction {
  return ({ entry, form }) => {
    const persona = scope.use(personas).of(chat)
    if (hasTrait(entry, 'core') || allowsTool(persona, [...namesOf(entry), form.category])) return undefined
    return { reason: `角色 ${persona.id} 不使用 ${form.name}`, hint: '由主人把它加进这个角色的 tools' }
  }
}

/** Whoever a turn speaks for, as far as the policy needs to know before the turn starts. */
export function callerOfTopic(scope: Scope, { chat, userId }: TurnTopic): Caller {
  return { via: 'chat', chat, userId, restrictions: [personaRestriction(scope, chat)] }
}
