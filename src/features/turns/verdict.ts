import type { TurnEnded, TurnEvent } from '../../conversation/turn-events.ts'
import { SKIP_REASONS, WAKE_REASONS, type WakeReason } from '../../conversation/wake.ts'
import { explain } from '../../llm/health.ts'
import { ModelFailure } from '../../llm/refusal.ts'

export const OUTCOMES = ['spoke', 'silent', 'failed', 'skipped'] as const

export interface Verdict {
  outcome: (typeof OUTCOMES)[number]
  /** A sentence for the operator. */
  reason: string
}

const UNFINISHED: Partial<Record<TurnEnded['end'], string>> = {
  steps: '用完了步数还没有答完。把事情分小一些，或调大 chat.max_steps',
  stuck: '模型反复做同一件事，被停下了。经常如此就换一个模型',
  aborted: '没有在 chat.turn_seconds 之内答完，或者 baibao 正在停止',
}

/** Why the model's work broke off, if it did, with the remedy. */
export function breakdownOf({ failure, end }: TurnEnded): string | undefined {
  if (!failure) return UNFINISHED[end]
  return failure instanceof ModelFailure ? explain(failure) : failure.explanation
}

export function verdictOf(wake: WakeReason, events: TurnEvent[], ended: TurnEnded): Verdict {
  const { stoppedBy, failure } = ended
  if (stoppedBy) return { outcome: 'skipped', reason: `中途停下了：${SKIP_REASONS[stoppedBy]}` }
  // A quota and a missing model show only at the first request, which then never leaves.
  if (!events.some((event) => event.type === 'response' && event.reply)) {
    if (failure?.kind === 'unsupported') return { outcome: 'skipped', reason: SKIP_REASONS['no model'] }
    if (failure?.kind === 'limit') return { outcome: 'skipped', reason: failure.message.replace(/^你/, '这个人') }
  }
  const breakdown = breakdownOf(ended)
  if (breakdown) return { outcome: 'failed', reason: breakdown }
  const unsent = events.find((event) => event.type === 'unsent')
  if (unsent) return { outcome: 'failed', reason: `回答没能发到 QQ：${unsent.failure.explanation}` }
  if (ended.outcome === 'spoke') return { outcome: 'spoke', reason: `${WAKE_REASONS[wake]}，作了回应` }
  if (ended.outcome === 'silent') return { outcome: 'silent', reason: `${WAKE_REASONS[wake]}，模型选择了不说话` }
  return { outcome: 'failed', reason: '模型的回复是空的。经常如此就换一个模型' }
}
