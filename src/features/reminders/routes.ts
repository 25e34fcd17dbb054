import * as z from 'zod'
import { assertChanged, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { JOB_STATUSES } from './job.ts'
import { jobs } from './jobs.ts'

export const reminderRoutes = {
  'GET /reminders': route({ status: z.enum(JOB_STATUSES), ...paging }, ({ status, page }, { account }) => {
    const { jobs: rows, total } = account.use(jobs).list({ status, ...pageOf(page) })
    return { rows, pages: pages(total) }
  }),

  'POST /reminders/cancel': route({ id: z.int() }, (input, { account }) =>
    assertChanged(account.use(jobs).cancel(input.id)),
  ),
}
