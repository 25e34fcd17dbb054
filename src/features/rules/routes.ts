import * as z from 'zod'
import { qqNumber } from '../../core/settings.ts'
import type { Caller } from '../../runtime/caller.ts'
import { found, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { termFields } from './fields.ts'
import { firings } from './firings.ts'
import { rowOf } from './listing.ts'
import { rules } from './store.ts'
import { describeRule } from './wording.ts'

const OWNER: Caller = { via: 'panel', role: 'owner' }
const draft = { group_id: qqNumber, ...termFields }
const id = z.int()

export const ruleRoutes = {
  'GET /rules': route({ group_id: qqNumber.optional() }, ({ group_id }, { account }) => ({
    rows: account
      .use(rules)
      .all.filter(({ groupId, status }) => groupId === (group_id ?? groupId) && status !== 'cancelled')
      .map((rule) => rowOf(account, rule)),
  })),

  'POST /rules': route(draft, async (input, { account, signal }) => {
    const created = await account.use(pipeline).run('set_rule', input, OWNER, signal)
    return created as { id: number; rule: string; when?: string; trial?: string; note?: string }
  }),

  /** Checks a rule as creating it would, and tries it on the past week. */
  'POST /rules/try': route(draft, async (input, { account }) => {
    const tools = account.use(pipeline)
    const [{ timesOf }, { tryRule }] = await Promise.all([import('./vetting.ts'), import('./trial.ts')])
    const { args } = await tools.preview(found(tools.registry.builtin('set_rule'), '工具'), input, OWNER)
    const { terms } = args as { terms: Parameters<typeof describeRule>[0] }
    const times = timesOf(account, terms)
    const trial = await tryRule(account, input.group_id, terms)
    return { rule: describeRule(terms), when: times?.text, note: times?.caveat, trial }
  }),

  'POST /rules/pause': route({ id, paused: z.boolean() }, async (input, { account }) => {
    await account.use(pipeline).run('pause_rule', input, OWNER)
  }),

  'POST /rules/cancel': route({ id }, async (input, { account }) => {
    await account.use(pipeline).run('cancel_rule', input, OWNER)
  }),

  'GET /rules/firings': route({ id, ...paging }, (input, { account }) => {
    const rule = found(account.use(rules).find(input.id), '规则')
    const log = account.use(firings)
    return { rows: log.list(rule, pageOf(input.page)), pages: pages(log.total(rule)) }
  }),
}
