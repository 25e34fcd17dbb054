import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { qqAccount } from '../../qq/account.ts'
import { isSameChat, privateChat } from '../../qq/chat.ts'
import { QQ } from '../../qq/qq.ts'
import { lapseOf } from '../../runtime/standing-rights.ts'
import { checkDestination } from './arrange.ts'
import type { Job } from './job.ts'
import { mandateOf, roleToSet } from './rights.ts'

type Address = Pick<Job, 'chat' | 'recipient' | 'requiredRole'>

/**
 * Where a job goes if it is for `person` instead, or with nobody, for its whole group. It still acts on its creator's
 * rights, so it is refused unless they could set it that way today.
 */
export async function readdress(scope: Scope, job: Job, person: number | undefined): Promise<Address> {
  const address = addressFor(job, person)
  const changed = { ...job, ...address }
  const lapse = await lapseOf(scope, { ...mandateOf(changed), trustsUnknownRank: false })
  if (lapse) {
    throw new Failure('denied', `不能改发给别人。${lapse}`, { hint: '取消它，再请有权限的人重新设一个' })
  }
  await checkDestination(changed, scope, new QQ(scope.use(qqAccount)), true)
  return address
}

function addressFor({ chat, creator, prefersPrivate, requiredRole }: Job, person: number | undefined): Address {
  // What was meant to arrive in private is never posted in the group for someone else.
  const staysInGroup = chat?.type === 'group' && (!prefersPrivate || (person && person === creator.userId))
  if (!staysInGroup && !person) throw new Failure('param', '这是私聊的提醒，要写明发给谁')
  const next = staysInGroup || !person ? chat : privateChat(person)
  const recipient = staysInGroup ? person : undefined
  const isHere = requiredRole !== 'admin' && person !== undefined && isSameChat(next, chat)
  return { chat: next, recipient, requiredRole: roleToSet(isHere, recipient, creator.userId) }
}
