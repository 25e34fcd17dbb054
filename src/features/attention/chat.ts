import { turnContext } from '../../conversation/turn-context.ts'
import type { Scope } from '../../core/scope.ts'
import { MINUTE } from '../../core/time.ts'
import { defuse } from '../../history/transcript.ts'
import { type Cue, chatParts } from '../../runtime/chat-parts.ts'
import { type Intent, intents } from './intents.ts'

function describe({ id, reason, expires }: Intent): string {
  return `${id} 号 “${defuse(reason)}”（还剩 ${Math.max(0, Math.round((expires - Date.now()) / MINUTE))} 分钟）`
}

export function joinChat(account: Scope): void {
  const [watched, parts] = [account.use(intents), account.use(chatParts)]
  const cueOf = (intent: Intent): Cue => {
    return async () => ((await watched.stands(intent)) ? describe(intent) : undefined)
  }
  parts.add({
    cueIn(message) {
      const intent = watched.trigger(message)
      return intent && cueOf(intent)
    },
  })
  watched.due.on((intent) => parts.cues.emit({ chat: intent.chat, cue: cueOf(intent) }))
  account.use(turnContext).add(({ chat }) => {
    const current = watched.list(chat)
    return current.length > 0 ? [`正在留意：${current.map(describe).join('；')}`] : []
  })
}
