import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { TRANSFER_TIMEOUT, sendFile as upload } from '../../media/transfer.ts'
import { describeChat } from '../../qq/chat.ts'
import { payloadOf } from '../../qq/payload.ts'
import { eitherChat } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { outputs } from './outputs.ts'
import { FOLLOW_UP_NEEDS, reachTask, taskId } from './task-access.ts'

export const sendFile = defineTool({
  name: 'send_file',
  category: 'file',
  description: '把后台任务交付的文件发到会话里',
  effect: 'write',
  role: 'admin',
  traits: ['speaks'],
  needs: FOLLOW_UP_NEEDS,
  timeoutMs: TRANSFER_TIMEOUT,
  input: z.object({ task_id: taskId, file_id: z.int().positive(), ...eitherChat }),
  prepare: async ({ task_id }, plan) => void (await reachTask(plan, task_id)),
  summary: () => '把后台任务做好的文件发出去',
  async run({ task_id, file_id }, context) {
    const store = context.use(outputs)
    const file = store.list(task_id).find(({ id }) => id === file_id)
    if (!file)
      throw new Failure('param', `${task_id} 号任务没有 ${file_id} 号文件`, { hint: '用 task 的 outputs 查看' })
    const { name, size } = await upload(context, context.target, payloadOf(await store.read(file), file.name))
    store.markSent(file)
    return { name, size, sent_to: describeChat(context.target) }
  },
})
