import { randomUUID } from 'node:crypto'
import { jsonIn } from '../../core/json.ts'
import { isRecord } from '../../core/json-schema.ts'
import { maskedJson, maskSecrets } from '../../core/secrets.ts'
import { clip } from '../../core/text.ts'
import { type Chat, describeChat, isSameChat } from '../../qq/chat.ts'
import type { CallPlan } from '../plan.ts'
import type { ToolCode } from '../registry.ts'
import { spellDuration, type Wording } from './wording.ts'

const NAMES_SHOWN = 3
const LONGEST_NAME = 16
/** Marks where the people go in a sentence. No argument can hold it. */
const PEOPLE = randomUUID()
/** Invisible characters, except those that are part of an emoji. */
const INVISIBLE = /(?!(?<=\p{Emoji})\ufe0f|(?<=\p{Emoji}\ufe0f?)\u200d\p{Extended_Pictographic})\p{DI}/gu

/** A call that is ready to run. */
export interface Call {
  plan: CallPlan
  definition: Pick<ToolCode, 'summary' | 'isRequested'>
  args: unknown
}

/** One call, as it is put to the person asked. */
export interface Proposal {
  /** Tells this call from any other, which its shortened words may not. */
  identity: string
  /** What it does and where. Calls that differ only in their people have the same. */
  action: string
  people: string[]
  details: string[]
  /** Why it is asked about, where that is not evident. */
  reason: string
}

/** On one line, with nothing invisible, so that no argument can hide or pose as our words. */
const visible = (text: string) =>
  maskSecrets(text)
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')
    .replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)

const quote = (value: unknown) =>
  `“${leavesOf(JSON.parse(JSON.stringify(value ?? '')), '')
    .map(({ text }) => text)
    .join('，')}”`

export function propose(call: Call, reason: string): Proposal {
  const { plan, definition, args } = call
  const { summary } = definition
  const named = (userId: number) => {
    const name = plan.names.get(userId)
    if (!name && userId === plan.caller.userId) return '你'
    return name ? `${clip(name, LONGEST_NAME)}（${userId}）` : ` ${userId} `
  }
  const people: string[] = []
  const wording: Wording = {
    quote,
    duration: spellDuration,
    people(...userIds) {
      if (userIds.length === 0) return '某人'
      if (people.length > 0) return listOf(userIds.map(named))
      people.push(...userIds.map(named))
      return PEOPLE
    },
  }
  const described = `使用“${plan.tool.form.description.split(/[。；\n]/)[0]}”这项功能`
  const action = typeof summary === 'function' ? summary(args, wording, plan) : (summary ?? described)
  const values = typeof summary === 'function' ? [] : valuesOf(call).filter(({ isCount }) => !summary || !isCount)
  // Only its author knows what an added tool's values mean, so they keep their labels.
  const spell = ({ key, text }: Value) => (key === 'qq' ? `@${text.replace('all', '全体成员')}` : text)
  const shown = [...new Set(values.map((value) => `${summary ? '' : `${value.key} 为`}“${spell(value)}”`))]
  return {
    identity: `${plan.tool.entry.name} ${plan.effect} ${maskedJson(args)}`,
    action: placeOf(plan) + action,
    people,
    details: [...plan.details, ...(shown.length > 0 ? [`内容：${shown.join('、')}`] : [])],
    reason,
  }
}

function placeOf({ chats, caller }: CallPlan): string {
  // After a private read the question goes to the caller's private chat, where 本群 would say nothing.
  const isHere = (chat: Chat) =>
    isSameChat(chat, caller.chat) && !(chat.type === 'group' && caller.turn?.privacy.isPrivate)
  if (chats.every(isHere)) return chats[0]?.type === 'group' ? '在本群' : ''
  return `在${chats.map(describeChat).join('、')} 里`.replace('私聊 里', '私聊里')
}

function listOf(people: string[]): string {
  const shown = people.slice(0, NAMES_SHOWN)
  return shown.join('、') + (shown.length < people.length ? `等 ${people.length} 人` : '')
}

/** The paragraphs of a question about these calls: one for each different thing that they do. */
export function paragraphsOf(proposals: Proposal[]): string[] {
  const alike = new Map<string, Proposal[]>()
  for (const proposal of proposals) {
    const key = JSON.stringify([proposal.action, proposal.details])
    alike.set(key, [...(alike.get(key) ?? []), proposal])
  }
  const paragraphs = [...alike.values()].map((same, index) => {
    const { action = '', details = [] } = same[0] ?? {}
    const people = [...new Set(same.flatMap((proposal) => proposal.people))]
    const times = same.length > Math.max(people.length, 1) ? `（共 ${same.length} 次）` : ''
    const sentence = `${index > 0 ? '还' : ''}要${action.replace(PEOPLE, () => listOf(people))}${times}吗？`
    return [sentence.replace(/ +(?=[吗、，])/g, ''), ...details].map(visible).join('\n')
  })
  const reasons = [...new Set(proposals.map(({ reason }) => reason))].join('')
  return reasons ? paragraphs.with(-1, `${paragraphs.at(-1)}\n${reasons}`) : paragraphs
}

/** What a call does, as part of another sentence. */
export const phraseOf = ({ action, people, details }: Proposal): string =>
  [action.replace(PEOPLE, () => listOf(people)), ...details].join('，')

export const questionAbout = (proposal: Proposal): string => paragraphsOf([proposal]).join('\n')

interface Value {
  key: string
  text: string
  /** A small whole number or a switch, which has no room to carry anything. */
  isCount: boolean
}

/** What a call's arguments hold, apart from the chats that it names and the fixed choices of a built-in tool. */
export function valuesOf({ plan, args }: Call): Value[] {
  const { entry, form } = plan.tool
  const choices = Object.values(form.schema.properties ?? {}).flatMap((each) => [...(each.enum ?? []), each.default])
  const known = [
    ...plan.chats.map(({ id }) => id),
    plan.caller.chat?.id ?? '',
    ...(entry.source === 'builtin' ? choices : []),
  ].map(String)
  return leavesOf(JSON.parse(JSON.stringify(args ?? {})), '').filter(({ text }) => text && !known.includes(text))
}

function leavesOf(value: unknown, key: string): Value[] {
  if (value === null) return []
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, key))
  if (isRecord(value)) {
    const card = value.type === 'json' && isRecord(value.data) && value.data.data
    if (typeof card === 'string') return leavesOf(jsonIn(card) ?? card, 'card')
    const isSegment = /^[a-z]{2,8}$/.test(String(value.type)) && isRecord(value.data) && Object.keys(value).length === 2
    // Below the top, a key may be of the caller's choosing too, as a header's name is.
    const isFree = (name: string) => key !== '' && !isSegment && !/^[a-z_]{1,16}$/.test(name)
    return Object.entries(isSegment ? (value.data as object) : value).flatMap(([name, item]) => [
      ...(isFree(name) ? leavesOf(name, key) : []),
      ...leavesOf(item, name),
    ])
  }
  if (typeof value === 'boolean') return [{ key, text: value ? '是' : '否', isCount: true }]
  return [
    {
      key,
      text: String(value),
      isCount:
        Number.isInteger(value) &&
        /count|limit|offset|length|days|num|interval|size|wait/i.test(key) &&
        Number(value) < 100_000,
    },
  ]
}
