import { Failure } from '../core/failure.ts'
import { maskedJson } from '../core/secrets.ts'
import { describeChat } from '../qq/chat.ts'
import { hasTrait } from './catalog.ts'
import type { CallPlan } from './plan.ts'
import { isAtLeast } from './roles.ts'

/** Invisible characters, except those that are part of an emoji. */
const INVISIBLE = /(?!(?<=\p{Emoji})\ufe0f|(?<=\p{Emoji}\ufe0f?)\u200d\p{Extended_Pictographic})\p{DI}/gu
const spellOut = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`

/** Why a turn's call must wait for its caller, or undefined if it need not. */
export function confirmationReason(plan: CallPlan): string | undefined {
  const { effect, caller } = plan
  if (effect === 'destructive') return '这个操作无法撤销'
  if (plan.mustConfirm || (effect === 'write' && isAtLeast(plan.role, 'admin'))) return '这个操作需要本人同意'
  if (!caller.turn?.privacy.isPrivate) return undefined
  if (plan.sendsOut) return '刚读过私密内容，现在要把网址或查询发到外部'
  if (effect === 'read' || speaksInPrivate(plan)) return undefined
  if (caller.chat?.type === 'group') return '刚读过这个群不该看到的内容，而这个操作可能把它带进群里'
  // A write could store private data where a later turn finds it, and that turn would not count as private.
  return hasTrait(plan.tool.entry, 'speaks') ? undefined : '刚读过私密内容，而这个操作可能把它存下来或带到别处'
}

/** Whether a call that would speak in the group goes to the caller instead, because the turn has read private data. */
export function speaksInPrivate(plan: CallPlan): boolean {
  const { turn, chat, userId } = plan.caller
  const isMeantForGroup = chat?.type === 'group' && plan.chats.length === 0 && hasTrait(plan.tool.entry, 'speaks')
  return isMeantForGroup && turn?.privacy.isPrivate === true && userId !== undefined
}

/** Written from the resolved arguments, whole and on one line, so that no argument can hide or pose as our words. */
export function confirmationQuestion(plan: CallPlan, args: unknown, reason: string): string {
  const { name, description } = plan.tool.form
  const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ').replace(INVISIBLE, spellOut)
  const lines = [
    `${reason}：${name}（${description.split(/[。；\n]/)[0]}）`,
    ...(plan.leavesCurrentChat ? [`会话：${plan.chats.map(describeChat).join('、')}`] : []),
    ...plan.details,
    `参数：${maskedJson(args)}`,
  ]
  return lines.map(oneLine).join('\n')
}

export function notConfirmed(name: string, couldAsk: boolean): Failure {
  const why = couldAsk ? '调用者没有确认' : '它需要本人确认，而现在没有人可以问'
  return new Failure('denied', `${name} 没有执行：${why}`, { hint: '不要重试' })
}
