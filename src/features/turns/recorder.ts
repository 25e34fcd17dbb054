import QuickLRU from 'quick-lru'
import { type TurnInfo, turnEvents, turnSkips, turnWaits } from '../../conversation/turn-events.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { MINUTE } from '../../core/time.ts'
import { chatKey } from '../../qq/chat.ts'
import { turnLog } from './log.ts'
import { RunningTurn } from './running.ts'

const PRUNE_EVERY = 10 * MINUTE

/** Records an account's turns and skips until its scope closes. */
export function recordTurns(account: Scope): void {
  const log = account.use(turnLog)
  const turns = new WeakMap<TurnInfo, RunningTurn>()
  account.onClose(
    account.use(turnEvents).on((event) => {
      const turn = turns.get(event.turn) ?? new RunningTurn(account, event.turn)
      turns.set(event.turn, turn)
      turn.add(event)
      if (event.type === 'ended') log.addTurn(turn, event)
      else if (event.type === 'started') log.begin(turn)
    }),
  )

  // A message may arrive over two connections, and one that is kept waiting is looked at again.
  const skipped = new QuickLRU<string, true>({ maxSize: 500 })
  account.onClose(
    account.use(turnSkips).on((skip) => {
      const key = `${chatKey(skip.chat)} ${skip.message?.id} ${skip.reason}`
      if (skip.message?.id && skipped.has(key)) return
      skipped.set(key, true)
      log.addSkip(skip)
    }),
  )
  account.onClose(account.use(turnWaits).on((message) => log.addWait(message)))
  keepPruned(account)
}

function keepPruned(account: Scope): void {
  let next: NodeJS.Immediate | undefined
  const prune = () => {
    clearImmediate(next)
    try {
      if (account.use(turnLog).prune()) next = setImmediate(prune)
    } catch (error) {
      account.use(logger).warn('没能清理过期的对话记录', error)
    }
  }
  prune()
  account.every(PRUNE_EVERY, prune)
  account.onClose(() => clearImmediate(next))
}
