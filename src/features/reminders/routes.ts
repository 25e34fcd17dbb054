import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { coreSettings } from '../../core/settings.ts'
import { groupAndPerson, listFilters, toPlace } from '../../runtime/panel/places.ts'
import { assertNoSecret } from '../../runtime/panel/revision.ts'
import { assertChanged, found, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { parseWhen } from '../../time-phrases/parse.ts'
import { calendarCaveat } from '../../time-phrases/recurrence.ts'
import { jobText, personText, timePhrase } from './arrange.ts'
import { JOB_STATUSES } from './job.ts'
import { jobs } from './jobs.ts'
import { readdress } from './readdress.ts'

export const reminderRoutes = {
  'GET /reminders': route(
    { status: z.enum(JOB_STATUSES), ...listFilters, ...paging },
    ({ status, place, query, page }, { account }) => {
      const { chat, person } = groupAndPerson(place)
      const listed = account.use(jobs).list({ status, chat, involving: person, words: query, ...pageOf(page) })
      return { rows: listed.jobs, pages: pages(listed.total) }
    },
  ),

  /** What is left out stays. A phrase such as 半小时后 counts from now. `recipient` is a number, or `group` for nobody. */
  'POST /reminders/change': route(
    { id: z.int(), text: jobText.optional(), time: timePhrase.optional(), recipient: personText.optional() },
    async ({ id, text, time, recipient }, { account }) => {
      const stored = () => found(account.use(jobs).find(id), '这条提醒')
      const person = recipient && recipient !== 'group' ? toPlace(`user:${recipient}`).user_id : undefined
      const address = recipient ? await readdress(account, stored(), person) : undefined
      const job = stored()
      // The outcome of a delivery that is under way would overwrite the change.
      if (job.status === 'pending' && job.dueAt <= Date.now())
        throw new Failure('param', '它已经到点，正在送达，现在不能改', { hint: '等它送达，或取消后重设' })
      if (text) assertNoSecret(job.text)
      const { timezone } = account.use(configuration).read(coreSettings)
      const when = time ? { repeat: undefined, ...parseWhen(time, Date.now(), timezone), phrase: time } : job
      assertChanged(account.use(jobs).change({ ...job, ...when, ...address, text: text ?? job.text }))
      return { dueAt: when.dueAt, note: calendarCaveat(when.repeat, when.dueAt, timezone) }
    },
  ),

  'POST /reminders/cancel': route({ id: z.int() }, (input, { account }) =>
    assertChanged(account.use(jobs).cancel(input.id)),
  ),
}
