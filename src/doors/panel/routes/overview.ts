import * as z from 'zod'
import { activity, type Counts, type Dimension } from '../../../activity/activity.ts'
import type { Scope } from '../../../core/scope.ts'
import { historyWriter } from '../../../history/writer.ts'
import { modelUsage } from '../../../llm/usage.ts'
import { route } from '../route.ts'

const LEADERS = 10
const USAGE_COLUMNS = { day: 'day', group: 'group_id', user: 'user_id' } as const
const NOTHING = { messages: 0, calls: 0, failures: 0, tokens: 0, input: 0, cached: 0 }

type Totals = Counts & typeof NOTHING

function totalsBy(account: Scope, by: Dimension, days: number): Map<string | number, Totals> {
  account.use(historyWriter).index()
  const counted = account.use(activity).breakdown(by, days)
  const totals = new Map(counted.map(({ key, ...counts }) => [key, { ...NOTHING, ...counts }]))
  for (const { key, input, cached, output } of account.use(modelUsage).breakdown(USAGE_COLUMNS[by], days)) {
    totals.set(key, { ...(totals.get(key) ?? NOTHING), tokens: input + output, input, cached })
  }
  return totals
}

const days = z.int().min(1).max(90)

export const overviewRoutes = {
  'GET /overview/days': route({ days }, (input, { account }) => {
    const totals = totalsBy(account, 'day', input.days)
    return Array.from({ length: input.days }, (_, index) => {
      const day = account.use(activity).day(input.days - 1 - index)
      return { day, ...(totals.get(day) ?? NOTHING) }
    })
  }),

  /** The groups that have used a model today, those nearest their quota first. */
  'GET /overview/quotas': route({}, (_input, { account }) => {
    const usage = account.use(modelUsage)
    const shareOf = ({ used, limit }: { used: number; limit: number }) => (limit > 0 ? used / limit : 0)
    return usage
      .breakdown('group_id')
      .filter(({ key }) => key !== 0)
      .map(({ key, charged }) => ({ id: Number(key), used: charged, limit: usage.limits(Number(key)).groupTokens }))
      .sort((a, b) => shareOf(b) - shareOf(a))
      .map((group) => ({ ...group, isSpent: shareOf(group) >= 1 }))
  }),

  'GET /overview/leaders': route(
    { days, by: z.enum(['group', 'user']), measure: z.enum(['messages', 'calls', 'failures', 'tokens']) },
    ({ days, by, measure }, { account }) =>
      [...totalsBy(account, by, days)]
        .map(([id, totals]) => ({ id: Number(id), value: totals[measure] }))
        .filter(({ value }) => value > 0)
        .sort((a, b) => b.value - a.value)
        .slice(0, LEADERS),
  ),
}
