import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { clip } from '../../core/text.ts'
import { pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { JOB_STATUSES } from '../reminders/job.ts'
import { jobs } from '../reminders/jobs.ts'
import { ACTIVE_STATUSES, STATUS_LABELS } from './task.ts'
import { tasks } from './tasks.ts'

const SHOWN_STEPS = 100
const STEP_CHARS = 2000

const id = z.int()

function assertChanged(isChanged: boolean): void {
  if (!isChanged) throw new Failure('param', '它的状态已经变了，什么都没做')
}

/** Reminders and background tasks. */
export const workRoutes = {
  'GET /reminders': route({ status: z.enum(JOB_STATUSES), ...paging }, ({ status, page }, { account }) => {
    const { jobs: rows, total } = account.use(jobs).list({ status, ...pageOf(page) })
    return { rows, pages: pages(total) }
  }),

  'POST /reminders/cancel': route({ id }, (input, { account }) => assertChanged(account.use(jobs).cancel(input.id))),

  'GET /tasks': route(paging, ({ page }, { account }) => {
    const { tasks: found, total } = account.use(tasks).list(pageOf(page))
    const rows = found.map((task) => ({
      ...task,
      label: STATUS_LABELS[task.status],
      isActive: ACTIVE_STATUSES.includes(task.status),
    }))
    return { rows, pages: pages(total) }
  }),

  'GET /tasks/steps': route({ id }, (input, { account }) =>
    account
      .use(tasks)
      .transcript(input.id)
      .slice(-SHOWN_STEPS)
      .flatMap(({ message }) => [
        ...(message.text ? [`${message.role === 'user' ? '要求' : '模型'}：${message.text}`] : []),
        ...(message.role === 'assistant' ? message.calls : []).map(
          (call) => `${call.name} ${JSON.stringify(call.arguments)}\n→ ${call.result}`,
        ),
      ])
      .map((step) => clip(maskSecrets(step), STEP_CHARS)),
  ),

  'POST /tasks/answer': route({ id, text: z.string().trim().min(1).max(4000) }, (input, { account }) =>
    assertChanged(account.use(tasks).answer(input.id, input.text, false)),
  ),

  'POST /tasks/cancel': route({ id }, (input, { account }) => assertChanged(account.use(tasks).cancel(input.id))),
}
