import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { coreSettings } from '../../core/settings.ts'
import { assertNoSecret } from '../../runtime/panel/revision.ts'
import { assertChanged, found, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { parseWhen } from '../../time-phrases/parse.ts'
import { calendarCaveat } from '../../time-phrases/recurrence.ts'
import { jobText, timePhrase } from './arrange.ts'
import { JOB_STATUSES } from './job.ts'
import { jobs } from './jobs.ts'

export const reminderRoutes = {
  'GET /reminders': route({ status: z.enum(JOB_STATUSES), ...paging }, ({ status, page }, { account }) => {
    const { jobs: rows, total } = account.use(jobs).list({ status, ...pageOf(page) })
    return { rows, pages: pages(total) }
  }),

  /** What is left out stays. A phrase such as 半小时后 counts from now. */
  'POST /reminders/change': route(
    { id: z.int(), text: jobText.optional(), time: timePhrase.optional() },
    ({ id, text, time }, { account }) => {
      const job = found(account.use(jobs).find(id), '这条提醒')
      // The outcome of a delivery that is under way would overwrite the change.
      if (job.status === 'pending' && job.dueAt <= Date.now())
        throw new Failure('param', '它已经到点，正在送达，现在不能改', { hint: '等它送达，或取消后重设' })
      if (text) assertNoSecret(job.text)
      const { timezone } = account.use(configuration).read(coreSettings)
      const when = time ? { repeat: undefined, ...parseWhen(time, Date.now(), timezone), phrase: time } : job
      assertChanged(account.use(jobs).change(id, { ...when, text: text ?? job.text }))
      return { dueAt: when.dueAt, note: calendarCaveat(when.repeat, when.dueAt, timezone) }
    },
  ),

  'POST /reminders/cancel': route({ id: z.int() }, (input, { account }) =>
    assertChanged(account.use(jobs).cancel(input.id)),
  ),
}
