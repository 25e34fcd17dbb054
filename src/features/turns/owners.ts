import QuickLRU from 'quick-lru'
import { conversationSettings } from '../../conversation/settings.ts'
import { speak } from '../../conversation/speaker.ts'
import { type TurnEnded, turnEvents } from '../../conversation/turn-events.ts'
import { configuration } from '../../core/config.ts'
import { logger } from '../../core/log.ts'
import { untraced } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { HOUR, SECOND } from '../../core/time.ts'
import { diagnose } from '../../llm/health.ts'
import { ModelFailure } from '../../llm/refusal.ts'
import { qqAccount } from '../../qq/account.ts'
import { privateChat } from '../../qq/chat.ts'
import { QQ } from '../../qq/qq.ts'
import { isOwner } from '../../runtime/admission.ts'
import { breakdownOf } from './verdict.ts'

/** A chat hears only a neutral apology. An owner can mend the cause, so is told it in private, once an hour. */
export function tellOwnersOfFailures(account: Scope): void {
  const told = new QuickLRU<string, true>({ maxSize: 100, maxAge: HOUR })
  account.onClose(
    account.use(turnEvents).on((event) => {
      const { chat, userId, messageId } = event.turn
      if (event.type !== 'ended' || messageId === undefined || !userId || !isOwner(account, userId)) return
      const cause = causeOf(account, event)
      if (!cause || told.has(`${userId} ${cause}`)) return
      told.set(`${userId} ${cause}`, true)
      const qq = new QQ(account.use(qqAccount), undefined, { purpose: 'answer', askedBy: userId })
      const text = `刚才${chat.type === 'group' ? `在群 ${chat.id} ` : ''}没答上来：${cause}。详情见面板的“对话记录”。`
      untraced(() => speak(qq, privateChat(userId), text)).catch((error) =>
        account.use(logger).warn('没能把出错的原因私聊给主人', error),
      )
    }),
  )
}

function causeOf(account: Scope, ended: TurnEnded): string | undefined {
  const { failure, stoppedBy, end, milliseconds } = ended
  const { turn_seconds } = account.use(configuration).read(conversationSettings).chat
  const wasStopped = stoppedBy || (end === 'aborted' && milliseconds < (turn_seconds - 1) * SECOND)
  // The apology itself names a missing model or a limit.
  if (wasStopped || failure?.kind === 'unsupported' || failure?.kind === 'limit') return undefined
  if (!(failure instanceof ModelFailure)) return breakdownOf(ended)
  const statuses = failure.message.match(/^\S+：HTTP \d+/gm)
  return `${diagnose(failure)}${statuses ? `（${statuses.join('，')}）` : ''}`
}
