import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { Refusal } from '../../qq/refusal.ts'
import { type Act, checkBotRank } from '../ranks.ts'
import { Reference } from '../reference.ts'
import { memberReference, numberOrName } from './members.ts'

const MOST_ITEMS = 50

/** One member of a batch, and what is to happen to them. */
export type Item<Change> = { user_id: number } & Change
/** An item that will not be, or was not, carried out. */
type Failed = { user_id: string | number; error: string }
export type Batch<Change> = (Item<Change> | Failed)[]

export type Entry<Change> = readonly [member: string | number, change: Change]

const hasFailed = (item: object): item is Failed => 'error' in item
const failed = (user_id: string | number, { kind, message }: Failure) => ({
  user_id,
  error: `[失败:${kind}] ${message}`,
})

/** A map from members, by number or name, to a value each. */
export const byMember = <Value extends z.ZodType>(value: Value) =>
  z.record(z.string().trim().min(1).max(100), value).meta({ maxProperties: MOST_ITEMS })

/** A list of members, by number or name. `memberBatch` enforces its limit. */
export const memberList = z.array(numberOrName).meta({ maxItems: MOST_ITEMS })

/**
 * Members of the target group, each identified and authorised alone. One who fails is reported and skipped;
 * if all do, the call is refused.
 */
export function memberBatch<Change extends object>(entries: Entry<Change>[], act: Act): Reference<Batch<Change>> {
  return new Reference('content', async (plan) => {
    if (entries.length === 0) throw new Failure('param', '名单是空的')
    if (entries.length > MOST_ITEMS) throw new Failure('limit', `一次最多 ${MOST_ITEMS} 人`, { hint: '分几次做' })
    if (act === 'punishment') await checkBotRank(plan)
    const batch: Batch<Change> = []
    const failures: Failure[] = []
    for (const [given, change] of entries) {
      try {
        const user_id = await memberReference(given, act).resolve(plan)
        if (batch.some((item) => item.user_id === user_id)) throw new Failure('param', `${user_id} 在名单里重复了`)
        batch.push({ user_id, ...change })
      } catch (error) {
        if (!concernsOneItem(error)) throw error
        failures.push(error)
        batch.push(failed(given, error))
      }
    }
    if (failures[0] && failures.length === batch.length) throw allFailed(batch, failures[0])
    return batch
  })
}

/** The members that a batch will act on. */
export const membersOf = <Change extends object>(batch: Batch<Change>): number[] =>
  batch.flatMap((item) => (hasFailed(item) ? [] : item.user_id))

/** The items that a batch will carry out. */
export const itemsOf = <Change extends object>(batch: Batch<Change>): Item<Change>[] =>
  batch.filter((item): item is Item<Change> => !hasFailed(item))

/** For a `summary`: one phrase for each different change, about all the members who get it. */
export function summariseBatch<Change extends object>(
  batch: Batch<Change>,
  people: (...userIds: number[]) => string,
  phrase: (who: string, item: Item<Change>) => string,
): string {
  const items = itemsOf(batch)
  const changes = items.map((item) => phrase('', item))
  const alike = (index: number) => items.filter((_, other) => changes[other] === changes[index])
  return items
    .flatMap((item, index) => (alike(index)[0] === item ? phrase(people(...membersOf(alike(index))), item) : []))
    .join('，')
}

/** Carries out each item in turn and reports every outcome. A batch of one answers like a plain call. */
export async function runBatch<Change extends object, Result extends object>(
  batch: Batch<Change>,
  carryOut: (item: Item<Change>) => Promise<Result>,
) {
  const results: (Result | Failed)[] = []
  const failures: Failure[] = []
  for (const item of batch) {
    const last = failures.at(-1)
    if (hasFailed(item)) results.push(item)
    else if (last && !concernsOneItem(last)) results.push({ user_id: item.user_id, error: '没有执行：前一项出了故障' })
    else {
      try {
        results.push(await carryOut(item))
      } catch (error) {
        if (!(error instanceof Failure)) throw error
        failures.push(error)
        results.push(failed(item.user_id, error))
      }
    }
  }
  const failedCount = results.filter(hasFailed).length
  const lastFailure = failures.at(-1)
  if (lastFailure && failedCount === results.length) throw allFailed(results, lastFailure)
  return results.length === 1 ? results[0] : { succeeded: results.length - failedCount, failed: failedCount, results }
}

/** Whether the batch can go on. A lost connection or a rate limit stops it, since more calls would make things worse. */
function concernsOneItem(error: unknown): error is Failure {
  if (error instanceof Refusal && (error.class === 'rate' || error.class === 'offline')) return false
  return error instanceof Failure && ['param', 'denied', 'onebot'].includes(error.kind)
}

function allFailed(items: object[], failure: Failure): Failure {
  if (items.length === 1) return failure
  return new Failure(failure.kind, `${items.length} 项都没有成功\n${describeFailed(items).join('\n')}`, failure)
}

/** A line for each item that failed, if the value is a batch's. */
export function failuresIn(value: unknown): string[] {
  return isRecord(value) && Array.isArray(value.results) ? describeFailed(value.results) : []
}

/** The members for whom a batch failed, if the value is a batch's. */
export function failedMembersIn(value: unknown): number[] {
  const items: object[] = isRecord(value) && Array.isArray(value.results) ? value.results : []
  return items.filter(hasFailed).map(({ user_id }) => Number(user_id))
}

const describeFailed = (items: object[]) => items.filter(hasFailed).map(({ user_id, error }) => `${user_id}：${error}`)
