import { create as attachmentNamed } from 'content-disposition'
import * as z from 'zod'
import { maskSecrets } from '../../core/secrets.ts'
import { clip } from '../../core/text.ts'
import { groupAndPerson, listFilters } from '../../runtime/panel/places.ts'
import { assertChanged, found, PANEL_OWNER, pageOf, pages, paging, route } from '../../runtime/panel/route.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { outputs } from './outputs.ts'
import { ACTIVE_STATUSES, STATUS_LABELS } from './task.ts'
import { tasks } from './tasks.ts'

const SHOWN_STEPS = 100
const STEP_CHARS = 2000

const id = z.int()

export const taskRoutes = {
  'GET /tasks': route({ ...listFilters, ...paging }, ({ place, query, page }, { account }) => {
    const { chat, person } = groupAndPerson(place)
    const { tasks: listed, total } = account.use(tasks).list({ chat, userId: person, words: query, ...pageOf(page) })
    const rows = listed.map((task) => ({
      ...task,
      label: STATUS_LABELS[task.status],
      isActive: ACTIVE_STATUSES.includes(task.status),
      files: account.use(outputs).list(task.id),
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

  'POST /tasks/continue': route({ id, text: z.string().optional() }, async (input, { account, signal }) => {
    await account.use(pipeline).run('task', { action: 'continue', ...input }, PANEL_OWNER, signal)
  }),

  /** Always a download: a page that a task wrote must never run on the panel's origin. */
  'GET /tasks/file': route({ id, file: id }, async (input, { account }) => {
    const files = account.use(outputs).list(found(account.use(tasks).find(input.id), '这个任务').id)
    const file = found(
      files.find((each) => each.id === input.file),
      '这个文件',
    )
    return new Response(new Uint8Array(await account.use(outputs).read(file)), {
      headers: { 'content-type': 'application/octet-stream', 'content-disposition': attachmentNamed(file.name) },
    })
  }),

  'POST /tasks/cancel': route({ id }, (input, { account }) => assertChanged(account.use(tasks).cancel(input.id))),
}
