import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { nearestName } from '../../core/nearest.ts'
import { qqNumber } from '../../core/settings.ts'
import { MediaSource } from '../../media/source.ts'
import { TRANSFER_TIMEOUT } from '../../media/transfer.ts'
import { accountId } from '../../qq/account-id.ts'
import { groupChat } from '../../qq/chat.ts'
import type { GroupFile } from '../../qq/operations/files.ts'
import type { QQ } from '../../qq/qq.ts'
import { privacyOf } from '../../runtime/caller.ts'
import { groupReference } from '../../runtime/fields/chats.ts'
import { fileSource } from '../../runtime/fields/media.ts'
import { creatorOf } from '../../runtime/standing-rights.ts'
import { defineTool } from '../../runtime/tool.ts'
import { entryId } from '../files/fields.ts'
import { sourceMessage } from '../reminders/arrange.ts'
import { createTask } from './inputs.ts'
import { prepareRun, TASK_NEEDS, taskQuota } from './task-access.ts'

const MOST_INPUTS = 16

const text = (most: number) => z.string().trim().min(1).max(most)
const sources = z.array(fileSource).max(MOST_INPUTS).default([])

/** Group files by name, `folder/name` or id. Of two with one name in one folder, the newer is meant. */
async function groupFiles(qq: QQ, groupId: number, wanted: string[]): Promise<MediaSource[]> {
  const root = await qq.api.listGroupFiles(groupId)
  const all = root.files.map((file) => ({ ...file, path: file.name }))
  for (const folder of root.folders) {
    const { files } = await qq.api.listGroupFiles(groupId, folder.id)
    all.push(...files.map((file) => ({ ...file, path: `${folder.name}/${file.name}` })))
  }
  all.sort((a, b) => Number(b.time ?? 0) - Number(a.time ?? 0))

  async function find(given: string): Promise<GroupFile> {
    const namesakes = all.filter(({ name }) => name === given)
    const paths = [...new Set(namesakes.map(({ path }) => path))]
    const exact = all.find(({ id, path }) => id === given || path === given)
    if (!exact && paths.length > 1) throw new Failure('param', `${given} 有好几个，请指明：${paths.join('、')}`)
    const file = exact ?? namesakes[0] ?? (await qq.api.findGroupFile(groupId, given))
    if (file) return file
    const names = all.map(({ name }) => name)
    const guess = nearestName(given, names)
    const hint = guess ? `是不是 ${guess}？` : '用 get_group_root_files 查看'
    throw new Failure('param', `群文件里没有 ${given}`, { hint })
  }

  return (await Promise.all(wanted.map(find))).map(({ id, name, busid }) =>
    MediaSource.received({ segment: { type: 'file', data: { file_id: id, name, busid } }, chat: groupChat(groupId) }),
  )
}

export const delegate = defineTool({
  name: 'delegate',
  category: 'schedule',
  description: '把要写代码、处理文件或耗时长的事交给沙箱里的后台任务；立即返回，有结果会通知你',
  effect: 'write',
  role: 'admin',
  traits: ['adds'],
  needs: { ...TASK_NEEDS, configured: 'models.chat' },
  timeoutMs: TRANSFER_TIMEOUT,
  input: z
    .object({
      goal: text(4000).describe('任务看不到聊天，要写完整'),
      deliverable: text(1000).describe('要交付什么'),
      context: z.string().trim().max(20_000).optional(),
      group_files: z.array(entryId).max(MOST_INPUTS).default([]).describe('群文件的名字或 ID'),
      resources: sources.describe('收到的文件或图片的 ID，或网址'),
      materials: sources.describe('同 resources'),
      group_id: qqNumber.optional().describe('群文件在哪个群，默认本群'),
      source_message_id: sourceMessage,
    })
    .refine(
      ({ group_files, resources, materials }) =>
        group_files.length + resources.length + materials.length <= MOST_INPUTS,
      `输入文件一共最多 ${MOST_INPUTS} 个`,
    )
    .transform(({ group_id, ...rest }) => ({
      ...rest,
      group_id: rest.group_files.length > 0 ? groupReference(group_id) : undefined,
    })),
  async prepare(_args, plan) {
    if (plan.leavesCurrentChat) plan.result.markPrivate()
    await prepareRun(plan)
  },
  quota: taskQuota,
  summary: '开一个后台任务',
  async run({ goal, deliverable, context: background, group_id, group_files, resources, materials }, context) {
    const { caller } = context
    await context.use(accountId).resolve()
    const shared = group_id ? await groupFiles(context.qq, group_id, group_files) : []
    const brief = [`目标：${goal}`, `交付：${deliverable}`, background && `背景：${background}`]
      .filter(Boolean)
      .join('\n')
    const task = {
      chat: caller.chat,
      creator: creatorOf(caller),
      ...privacyOf(caller),
      goal,
    }
    const { id, inputs } = await createTask(context, task, brief, [...shared, ...resources, ...materials])
    const note = caller.chat ? '有了结果或问题会通知你，不必等待或查询' : '用 task 的 status 查看进展'
    return { id, status: 'queued', inputs: inputs.length > 0 ? inputs : undefined, note }
  },
  afterword: ({ id }) => `任务编号：${id}`,
})
