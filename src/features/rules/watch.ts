import type { Scope } from '../../core/scope.ts'
import { qqAccount } from '../../qq/account.ts'
import type { QQEvent } from '../../qq/events.ts'
import { accountsOnDuty } from './accounts.ts'
import type { Duty } from './duty.ts'
import { rules } from './store.ts'

/** Hands an account's events to its rules. What carries them out is loaded only once there is one. */
export async function watchForRules(scope: Scope): Promise<void> {
  const account = scope.use(qqAccount)
  const store = scope.use(rules)
  const own = scope.use(accountsOnDuty).add(scope)
  let duty: Promise<Duty> | undefined
  const onDuty = () => {
    duty ??= import('./duty.ts').then(({ Duty }) => new Duty(scope))
    return duty
  }

  async function hear(groupId: number | undefined, event: QQEvent): Promise<void> {
    if (groupId !== undefined && store.inGroup(groupId).length > 0) await (await onDuty()).hear(groupId, event)
  }
  const inGroup = (event: Exclude<QQEvent, { type: 'request' }>) =>
    event.chat.type === 'group' ? hear(event.chat.id, event) : undefined
  const wake = async () => store.all.length > 0 && (await onDuty()).timer.wake()

  const subscriptions = [
    account.events.on('message', inGroup),
    account.events.on('notice', inGroup),
    account.events.on('request', (event) => hear(event.groupId, event)),
    account.events.on('status', wake),
    store.changed.on(wake),
  ]
  scope.onClose(async () => {
    for (const unsubscribe of subscriptions) unsubscribe()
    own.delete(scope)
    await (await duty)?.close()
  })
  await wake()
}
