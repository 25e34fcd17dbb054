import * as z from 'zod'
import { maskSecrets } from '../../core/secrets.ts'
import { clip } from '../../core/text.ts'
import { assertChanged, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { ACTIVE_STATUSES, STATUS_LABELS } from './task.ts'
import { tasks } from './tasks.ts'

const SHOWN_STEPS = 100
const STEP_CHARS = 2000

const id = z.int()

export const taskRoutes = {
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
