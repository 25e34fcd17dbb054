import * as z from 'zod'
import { hasHome } from '../../core/home.ts'
import type { FoundMessage } from '../../history/lookup.ts'
import { type Chat, isSameChat } from '../../qq/chat.ts'
import { resourceIdsOf } from '../../qq/resources.ts'
import type { CallPlan } from '../plan.ts'
import { Reference } from '../reference.ts'

/** Ids are hashes, and may be negative. */
export const messageNumber = z.int().refine((id) => id !== 0, '不能是 0')

/** Models also write milliseconds, which would pass for a time far in the future. */
export const unixSeconds = z
  .number()
  .positive()
  .refine((time) => time < 1e10, '应为 Unix 秒，不是毫秒')

/** Loaded on demand, since without a home there is no store and SQLite must stay out of the start-up. */
export async function storeOf({ scope }: Pick<CallPlan, 'scope'>) {
  return scope.use(hasHome) ? scope.use((await import('../../history/history.ts')).history) : undefined
}

async function lookUp(plan: CallPlan, id: number): Promise<FoundMessage> {
  const { message, chat } = plan.caller
  if (message?.id === id) {
    const stored = (await storeOf(plan))?.find(id, chat)
    // `caller.message` may join several messages under the first one's id, so the stored single message is preferred.
    return stored && isSameChat(stored.chat, chat) ? stored : { ...message, isRecalled: false }
  }
  if (!plan.scope.use(hasHome)) return plan.qq.api.getMessage(id)
  return (await import('../../history/lookup.ts')).findMessage(plan.scope, plan.qq, id, chat)
}

/** Finds a message and declares the chat that it is in. One that was recalled needs `admin`, and is private. */
export async function locateMessage(plan: CallPlan, id: number): Promise<FoundMessage> {
  const message = await lookUp(plan, id)
  if (message.chat) plan.touch(message.chat)
  else plan.touchUnknown(`消息 ${id}`)
  if (message.sender.userId !== plan.caller.userId) plan.readsBack()
  if (message.isRecalled) {
    plan.require('admin', '查看已撤回的消息')
    plan.result.markPrivate()
  }
  return message
}

export function messageReference(id: number): Reference<number> {
  return new Reference('content', async (plan) => {
    if (!plan.isUnconfined) await locateMessage(plan, id)
    return id
  })
}

/** A message. One in another chat needs `admin`. */
export const messageId = messageNumber.transform(messageReference)

/** The same, for a handler that needs the message itself. */
export const locatedMessage = messageNumber.transform(
  (id) => new Reference('content', (plan) => locateMessage(plan, id)),
)

async function chatsWithResource(plan: CallPlan, id: string): Promise<Chat[]> {
  const { message } = plan.caller
  const store = await storeOf(plan)
  const isInMessage = message && resourceIdsOf(message.segments).includes(id)
  return isInMessage && !store?.isRecalled(message.chat, message.id)
    ? [message.chat]
    : (store?.chatsWithResource(id) ?? [])
}

/** Declares the chat in which an image, voice clip, file or forward was seen. */
export async function locateResource(plan: CallPlan, id: string): Promise<void> {
  if (plan.isUnconfined) return
  const { chat, groups } = plan.caller
  const chats = await chatsWithResource(plan, id)
  if (chats.some((seenIn) => isSameChat(seenIn, chat))) return
  const granted = chats.find((seenIn) => seenIn.type === 'group' && groups?.includes(seenIn.id))
  if (granted) plan.touch(granted)
  else plan.touchUnknown('文件或转发')
}

/** The id of an image, voice clip, file or forward. One that was not seen in the current chat needs `admin`. */
export const resourceId = z
  .string()
  .min(1)
  .max(2000)
  .transform(
    (id) =>
      new Reference('content', async (plan) => {
        await locateResource(plan, id)
        return id
      }),
  )
