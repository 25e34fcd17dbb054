import * as z from 'zod'
import { namedGroupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import {
  createJob,
  jobText,
  personText,
  prepareJob,
  recipientOf,
  sourceMessage,
  tellTime,
  timePhrase,
} from './arrange.ts'
import { isJobRequested, summariseJob } from './asking.ts'

const allow = z.array(z.string().trim().min(1).max(100)).max(10).optional().describe('到时除了查询和发言还要用的工具')

export const scheduleTask = defineTool({
  name: 'schedule_task',
  category: 'schedule',
  description: '定时唤醒你去做一件事，如每天查天气再汇报；只需传话用 set_reminder',
  effect: 'write',
  role: 'member',
  traits: ['adds'],
  needs: { host: 'eventually' },
  input: z
    .object({
      time: timePhrase,
      task: jobText.describe('到时要做的事，写完整'),
      target_qq: personText.optional().describe('结果 @ 谁，默认本人'),
      target_name: personText.optional(),
      group_id: namedGroupId.optional(),
      allow,
    })
    .transform(({ time, task, target_qq, target_name, group_id, allow }) => ({
      approved: allow,
      tool: 'schedule_task',
      kind: 'task' as const,
      phrase: time,
      text: task,
      group_id,
      recipient: recipientOf(target_qq || target_name),
    })),
  prepare: prepareJob,
  summary: summariseJob,
  isRequested: isJobRequested,
  run: createJob,
  afterword: tellTime,
})

export const schedule = defineTool({
  name: 'schedule',
  category: 'schedule',
  description: '替某位群友设提醒，或给你自己排一件到点要做的事',
  effect: 'write',
  role: 'member',
  traits: ['adds'],
  needs: { host: 'eventually' },
  input: z
    .object({
      when: timePhrase,
      note: jobText,
      for: personText.describe('QQ号或名字；self 是到点唤醒你自己'),
      group_id: namedGroupId.optional(),
      allow,
      source_message_id: sourceMessage,
    })
    .transform(({ when, note, for: whom, group_id, allow }) => ({
      approved: allow,
      tool: 'schedule',
      kind: whom === 'self' ? ('task' as const) : ('reminder' as const),
      phrase: when,
      text: note,
      group_id,
      recipient: recipientOf(whom.replace(/^(?:onebot|qq):/, '')),
    })),
  prepare: prepareJob,
  summary: summariseJob,
  isRequested: isJobRequested,
  run: createJob,
  afterword: tellTime,
})
