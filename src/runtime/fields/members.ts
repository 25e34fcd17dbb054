import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { withShortIds } from '../../core/open-id.ts'
import { foldWidthAndCase, oneLine } from '../../core/text.ts'
import { displayName, type Member } from '../../qq/roster.ts'
import type { CallPlan } from '../plan.ts'
import { type Act, actOn } from '../ranks.ts'
import { Reference } from '../reference.ts'

const CANDIDATES_SHOWN = 10
const NAMES_REMEMBERED = 20_000
const LONGEST_NAME = 100
const LOWEST_QQ_NUMBER = 10_000

type Named = Pick<Member, 'userId' | 'card' | 'nickname'>

/** Folding every name of a large group takes longer than the rest of a search. */
const folded = new Map<string, string>()

/** A name as people compare it: without regard to width, case, runs of spaces or invisible characters. */
export function fold(name: string): string {
  let plain = folded.get(name)
  if (plain !== undefined) return plain
  const visible = foldWidthAndCase(name).replace(/[\p{Cf}\p{DI}]/gu, '')
  // A name that is all invisible must not equal every empty card.
  plain = oneLine(visible) || name
  if (folded.size >= NAMES_REMEMBERED) folded.clear()
  if (name.length <= LONGEST_NAME) folded.set(name, plain)
  return plain
}

const numberIn = (given: string | number) =>
  Number(/^(?:@|onebot:)?([1-9]\d{0,14})$/.exec(withShortIds(fold(String(given))))?.[1]) || undefined

/** No QQ number is shorter than five digits, so a short one may well be a name, like 666, unless it has the prefix. */
function certainNumber(given: string | number): number | undefined {
  const number = numberIn(given)
  return typeof given === 'number' || given.startsWith('onebot:') || (number && number >= LOWEST_QQ_NUMBER)
    ? number
    : undefined
}

/** The one person with that name, alone or as results write it: `小明(20004)`. It never guesses. */
function onlyMatch(people: readonly Named[], given: string, kind: string): number {
  const spellings = [fold(given), fold(given.replace(/^[@＠]/, ''))].filter(Boolean)
  const having = (matches: (name: string, wanted: string, userId: number) => boolean) =>
    people.filter(({ card, nickname, userId }) =>
      [card, nickname].map(fold).some((name) => spellings.some((wanted) => matches(name, wanted, userId))),
    )
  const exact = having((name, wanted, userId) => name === wanted || `${name}(${userId})` === wanted)
  if (exact[0] && exact.length === 1) return exact[0].userId
  const number = numberIn(given)
  if (number && exact.length === 0) return number

  const candidates = exact.length > 0 ? exact : having((name, wanted) => name.includes(wanted))
  const problem = exact.length > 0 ? `有 ${exact.length} 个${kind}叫“${given}”` : `没有叫“${given}”的${kind}`
  const shown = candidates.slice(0, CANDIDATES_SHOWN).map((person) => `${displayName(person)}（${person.userId}）`)
  throw new Failure('param', `${problem}，这一项没有执行${shown.length > 0 ? `。候选：${shown.join('、')}` : ''}`, {
    hint: '问清是哪一位（在群里可以请对方 @ 一下），再用号码调用',
  })
}

/** The member of the target group that a number, card or nickname stands for. */
export async function identifyMember(plan: CallPlan, given: string | number): Promise<number> {
  const number = certainNumber(given)
  if (number) return number
  const members = await plan.qq.api.listMembers(plan.groupId)
  plan.lookups.markPrivate(plan.leavesCurrentChat)
  return onlyMatch(members, String(given), '成员')
}

/** The friend that a number, remark or nickname stands for. */
export async function identifyFriend(plan: CallPlan, given: string | number): Promise<number> {
  const number = certainNumber(given)
  if (number) return number
  plan.touchUnknown('好友名字')
  plan.lookups.markPrivate()
  const friends = await plan.qq.api.listFriends()
  const named = friends.map(({ user_id, nickname, remark }) => ({ userId: user_id, nickname, card: remark }))
  return onlyMatch(named, String(given), '好友')
}

/** A name is a member's where the call has a group, and a friend's otherwise. */
export function identifyPerson(plan: CallPlan, given: string | number): Promise<number> {
  return plan.target?.type === 'group' ? identifyMember(plan, given) : identifyFriend(plan, given)
}

/** `act` says what the call does to the member, if anything; see `actOn`. */
export function memberReference(given: string | number, act?: Act): Reference<number> {
  return new Reference('content', async (plan) => {
    const userId = await identifyMember(plan, given)
    if (act) await actOn(plan, userId, act)
    return userId
  })
}

/** Not yet identified or authorised: only for building other fields. */
export const numberOrName = z.string().trim().min(1).max(LONGEST_NAME).describe('QQ号或名字')

/** A member of the target group. */
export const memberId = numberOrName
  .refine((given) => given !== '0', '不能是 0')
  .transform((given) => memberReference(given))

export const friendId = numberOrName.transform(
  (given) => new Reference('content', (plan) => identifyFriend(plan, given)),
)

export function personReference(given: string | undefined): Reference<number> {
  return new Reference('content', (plan) => {
    const person = given ?? plan.caller.userId
    if (person === undefined) throw new Failure('param', 'user_id：缺少这一必填项')
    return identifyPerson(plan, person)
  })
}

/** Anyone on QQ, by number or by name. It defaults to the caller. */
export const personId = numberOrName.optional().meta({ chatDefault: true }).transform(personReference)
