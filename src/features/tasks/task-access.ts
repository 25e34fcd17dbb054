import * as z from 'zod'
import type { Config } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { notePersonal } from '../../core/provenance.ts'
import { accountStore } from '../../qq/account-id.ts'
import { isSameChat } from '../../qq/chat.ts'
import type { Caller } from '../../runtime/caller.ts'
import { hasTrait } from '../../runtime/catalog.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import type { Needs } from '../../runtime/traits.ts'
import { SANDBOX_CAPABILITY, sandboxChoice } from './sandbox/choice.ts'
import { taskSettings } from './settings.ts'
import type { Task } from './task.ts'
import { tasks } from './tasks.ts'

// Who may start a background task, and who may see or steer one.

export const TASK_NEEDS: Needs = { host: true, realAccount: true, capability: SANDBOX_CAPABILITY }

/** For the tools that follow a task up: a group that opens `delegate` to someone opens these too. */
export const FOLLOW_UP_NEEDS: Needs = { ...TASK_NEEDS, rulesOf: 'delegate' }

export const taskId = z.int().positive()

export const isCreator = ({ creator }: Task, { userId, name }: Caller): boolean =>
  creator.userId === userId && creator.token === name

/** A task begun outside any chat may have been given any data, so it counts as private too. */
export const isSecret = ({ isPrivate, chat }: Task): boolean => isPrivate || !chat

export const taskQuota = (config: Config) => ({
  name: 'tasks',
  label: '后台任务',
  limit: config.read(taskSettings).tasks.daily_per_user,
})

/** What starting a task, or continuing one, demands besides the quota. */
export async function prepareRun(plan: CallPlan): Promise<void> {
  const { scope, caller } = plan
  if (caller.chat && caller.userId === undefined) throw new Failure('denied', '这一轮没有人提出请求，不能发起任务')
  // A turn woken by a task's report may not start one, or tasks could start each other for ever.
  if (caller.via === 'task') throw new Failure('denied', '要等调用者本人开口，才能发起或继续任务')
  await scope.use(sandboxChoice).choose()
}

/**
 * Finds a task and declares the rights needed to reach it. Reading one's own task in its own chat is not private,
 * whatever role the tool needs: confirming the task also confirmed that its results go there.
 */
export async function reachTask(plan: CallPlan, id: number): Promise<Task> {
  const { caller } = plan
  const task = (await accountStore(plan.scope, tasks)).find(id)
  if (!task) throw new Failure('param', `没有 ${id} 号任务`, { hint: '用 task 的 list 查看' })
  notePersonal(caller.via !== 'task')
  const isHere = isSameChat(task.chat, caller.chat)
  const isDelivery = caller.via === 'task' && hasTrait(plan.tool.entry, 'speaks')
  const isOwn = isHere && isCreator(task, caller) && !plan.leavesCurrentChat
  if (isOwn && (plan.effect === 'read' || isDelivery)) plan.role = 'member'
  if (!isHere) plan.touchUnknown(` ${id} 号任务`)
  if (!isCreator(task, caller)) plan.require(isSecret(task) ? 'owner' : 'admin', '查看或操作别人的任务')
  // `lookups`, not `result`: the turn must be private before the pipeline decides where the call speaks.
  if (!isHere || isSecret(task)) plan.lookups.markPrivate()
  return task
}
