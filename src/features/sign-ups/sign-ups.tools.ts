import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { oneLine } from '../../core/text.ts'
import { DAY } from '../../core/time.ts'
import { gaps } from '../../history/gaps.ts'
import { history } from '../../history/history.ts'
import { requestSources } from '../../history/transcript.ts'
import { groupChat } from '../../qq/chat.ts'
import { textSegment } from '../../qq/segments.ts'
import { fold } from '../../retrieval/tokens.ts'
import { isServed } from '../../runtime/admission.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { defineTool } from '../../runtime/tool.ts'
import { shownAs, textOf } from '../../runtime/values.ts'
import { spellTime } from '../../time-phrases/wall-clock.ts'
import { isOpen, kindOf, type SignUp, signUps } from './store.ts'
import { tally } from './tally.ts'
import { letterOf } from './votes.ts'

const USUAL_DAYS = 7
const LONGEST_DAYS = 30
const MOST_OPEN = 5
const MOST_OPEN_BY_MEMBER = 2

const line = (length: number) => z.string().trim().min(1).max(length).overwrite(oneLine)

export const openSignUp = defineTool({
  name: 'open_sign_up',
  category: 'group',
  description: '发起报名、接龙或投票：系统自己发出通知，并按群友的回复记名单',
  effect: 'write',
  role: 'member',
  traits: ['adds'],
  needs: { host: true },
  input: z.object({
    title: line(60),
    options: z
      .array(line(30))
      .min(2)
      .max(20)
      .refine((options) => new Set(options.map(fold)).size === options.length, '有两个选项是一样的')
      .optional()
      .describe('投票的选项，不带序号；报名不填'),
    multiple: z.boolean().optional().describe('可多选'),
    places: z.int().min(1).max(10_000).optional().describe('报名限几人'),
    until: z.string().max(100).optional().describe(`截止时间，如 周五18点；默认 ${USUAL_DAYS} 天`),
    group_id: groupId,
  }),
  unused: ({ options }) => (options ? { places: true } : { multiple: true }),
  prepare({ group_id }, { scope, caller, callerRole }) {
    if (!isServed(scope, groupChat(group_id)))
      throw new Failure('unsupported', '这个群没有启用，收不到群友的回复', { hint: '请主人在群里发 #启用' })
    const open = scope.use(signUps).inGroup(group_id).filter(isOpen)
    const own = open.filter(({ creator }) => creator === caller.userId)
    if (open.length >= MOST_OPEN || (callerRole === 'member' && own.length >= MOST_OPEN_BY_MEMBER))
      throw new Failure('limit', '还没截止的报名和投票太多了', { hint: '先用 close_sign_up 结束一个' })
  },
  summary: ({ title, options = [] }, { quote }) =>
    `发起${kindOf({ options })}${quote(title)}${options.length > 0 ? `，选项是${options.map(quote).join('、')}` : ''}`,
  async run({ title, options = [], multiple = false, places, until, group_id }, { qq, use, caller, timezone }) {
    const openedAt = Date.now()
    const closesAt = until ? await deadlineOf(until, openedAt, timezone) : openedAt + USUAL_DAYS * DAY
    if (closesAt <= openedAt || closesAt > openedAt + LONGEST_DAYS * DAY)
      throw new Failure('param', `until 要在今后 ${LONGEST_DAYS} 天之内`)
    const question = { title, options, isMultiple: multiple, places: (options.length === 0 && places) || null }
    const deadline = spellTime(closesAt, timezone)
    const afterRecord = use(history).lastRecord
    const announcement = await qq.send(groupChat(group_id), [textSegment(announce(question, deadline))])
    const id = use(signUps).add(
      { ...question, groupId: group_id, creator: caller.userId ?? null, announcement, afterRecord, openedAt, closesAt },
      requestSources(caller.message),
    )
    const value = { id, message_id: announcement, until: new Date(closesAt) }
    return shownAs(value, `已发起（${id} 号，${deadline} 截止），通知已发到群里，不必重复。用 get_tally 看结果`)
  },
})

/** A day with no hour lasts to its end. */
async function deadlineOf(until: string, now: number, zone: string): Promise<number> {
  const { parseWhen } = await import('../../time-phrases/parse.ts')
  const phrase = until.replace(/(?:[之以]?前)?(?:截止|为止)?$/, '')
  try {
    return parseWhen(phrase, now, zone).dueAt
  } catch (error) {
    if (!(error instanceof Failure && error.message.endsWith('没有说几点'))) throw error
    return parseWhen(`${phrase} 23:59`, now, zone).dueAt
  }
}

function announce(question: Pick<SignUp, 'title' | 'options' | 'isMultiple' | 'places'>, deadline: string): string {
  const { title, options, isMultiple, places } = question
  const how =
    options.length > 0
      ? `回复“选A”投票${isMultiple ? '，可多选，如“选AB”' : ''}；改主意就回“改成B”。`
      : `回复“报名”参加，带人写“报名 2人”，不去了回“取消报名”。${places ? `限 ${places} 人。` : ''}`
  const choices = options.map((option, index) => `${letterOf(index)}. ${option}`)
  return [`${kindOf(question)}：${title}`, ...choices, how, `${deadline} 截止，发 #统计 看结果。`].join('\n')
}

const which = { id: z.int().optional().describe('默认是最近的一个'), group_id: groupId }

function chosenFrom(all: SignUp[], id: number | undefined): SignUp {
  const signUp = id === undefined ? (all.find(isOpen) ?? all[0]) : all.find((each) => each.id === id)
  if (signUp) return signUp
  throw new Failure('param', id === undefined ? '这个群里还没有发起过报名或投票' : `这个群里没有 ${id} 号报名或投票`)
}

export const getTally = defineTool({
  name: 'get_tally',
  category: 'group',
  description: '看 open_sign_up 发起的报名名单或投票结果',
  effect: 'read',
  role: 'member',
  input: z.object(which),
  async run({ id, group_id }, { scope, use }) {
    const all = use(signUps).inGroup(group_id)
    if (all.length === 0) return shownAs({ entries: [] }, '这个群里还没有通过我发起的报名或投票。')
    const signUp = chosenFrom(all, id)
    const result = await tally(scope, signUp)
    const others = all.filter((each) => each !== signUp && isOpen(each))
    const also = others.map((each) => `另有${kindOf(each)}“${each.title}”，发 #统计 ${each.id} 查看`)
    return shownAs(result, [textOf(result), ...also].join('\n'))
  },
})

function toClose({ scope, groupId }: Pick<CallPlan, 'scope' | 'groupId'>, id: number | undefined): SignUp {
  const all = scope.use(signUps).inGroup(groupId)
  const open = all.filter(isOpen)
  if (id === undefined && open.length > 1)
    throw new Failure('param', `要用 id 指明哪一个：${open.map((each) => `${each.id} 号“${each.title}”`).join('、')}`)
  return chosenFrom(all, id)
}

export const closeSignUp = defineTool({
  name: 'close_sign_up',
  category: 'group',
  description: '提前结束报名或投票，并给出最终结果；别人发起的要群管理',
  effect: 'write',
  role: 'member',
  input: z.object({ ...which, id: z.int().optional() }),
  prepare({ id }, plan) {
    plan.showsTarget()
    plan.lookups.markPrivate(plan.leavesCurrentChat)
    if (toClose(plan, id).creator !== plan.caller.userId) plan.require('manager', '结束别人发起的报名或投票')
  },
  summary({ id }, { quote }, plan) {
    const signUp = toClose(plan, id)
    return `结束${kindOf(signUp)}${quote(signUp.title)}`
  },
  isRequested({ id, group_id }, words, plan) {
    const isClear = plan.scope.use(signUps).inGroup(group_id).filter(isOpen).length === 1
    const orders = words.isPlain && words.has(/结束|截止|停止|关[闭了掉]/) && words.has(/报名|接龙|投票/)
    return orders && (isClear || words.covers(toClose(plan, id).title))
  },
  afterword: false,
  async run({ id, group_id }, { scope, use }) {
    const signUp = toClose({ scope, groupId: group_id }, id)
    await use(gaps).fill(groupChat(group_id))
    if (isOpen(signUp)) use(signUps).close(signUp.id, use(history).lastRecord)
    return tally(scope, chosenFrom(use(signUps).inGroup(group_id), signUp.id))
  },
})
