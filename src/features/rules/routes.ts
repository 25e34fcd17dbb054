import * as z from 'zod'
import type { JsonSchema } from '../../core/json-schema.ts'
import { qqNumber } from '../../core/settings.ts'
import { found, PANEL_OWNER, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { fieldsFor, termFields } from './fields.ts'
import { firings } from './firings.ts'
import { rowOf } from './listing.ts'
import { TRIGGERS } from './rule.ts'
import { rules } from './store.ts'
import { describeRule, STATUS_LABELS } from './wording.ts'

const draft = { group_id: qqNumber, ...termFields }
const id = z.int()

export const ruleRoutes = {
  'GET /rules': route({ group_id: qqNumber.optional() }, ({ group_id }, { account }) => ({
    rows: account
      .use(rules)
      .all.filter(({ groupId, status }) => groupId === (group_id ?? groupId) && status !== 'cancelled')
      .map((rule) => ({ ...rowOf(account, rule), label: STATUS_LABELS[rule.status] })),
  })),

  'GET /rules/form': route({}, () => ({
    schema: z.toJSONSchema(z.object(termFields), { io: 'input' }) as JsonSchema,
    fields: Object.fromEntries(TRIGGERS.map((trigger) => [trigger, fieldsFor(trigger)])),
  })),

  'POST /rules': route(draft, async (input, { account, signal }) => {
    const created = await account.use(pipeline).run('set_rule', input, PANEL_OWNER, signal)
    return created as { id: number; rule: string; when?: string; trial?: string; note?: string }
  }),

  /** Checks a rule as creating it would, and tries it on the past week. */
  'POST /rules/try': route(draft, async (input, { account }) => {
    const tools = account.use(pipeline)
    const [{ timesOf }, { tryRule }] = await Promise.all([import('./vetting.ts'), import('./trial.ts')])
    const { args } = await tools.preview(found(tools.registry.builtin('set_rule'), '工具'), input, PANEL_OWNER)
    const { terms } = args as { terms: Parameters<typeof describeRule>[0] }
    const times = timesOf(account, terms)
    const trial = await tryRule(account, input.group_id, terms)
    return { rule: describeRule(terms), when: times?.text, note: times?.caveat, trial }
  }),

  'POST /rules/pause': route({ id, paused: z.boolean() }, async (input, { account }) => {
    await account.use(pipeline).run('pause_rule', input, PANEL_OWNER)
  }),

  'POST /rules/cancel': route({ id }, async (input, { account }) => {
    await account.use(pipeline).run('cancel_rule', input, PANEL_OWNER)
  }),

  'GET /rules/firings': route({ id, ...paging }, (input, { account }) => {
    const rule = found(account.use(rules).find(input.id), '规则')
    const log = account.use(firings)
    return { rows: log.list(rule, pageOf(input.page)), pages: pages(log.total(rule)) }
  }),
}
