import type { Message } from '../../qq/events.ts'
import { displayName, type Member } from '../../qq/roster.ts'
import type { RawSegment, Segment } from '../../qq/segments.ts'
import { type Author, nodeSegment } from '../../qq/segments.ts'
import { asNumber, asText, type Fields } from '../../qq/values.ts'
import { type CallPlan, noTarget } from '../plan.ts'
import { fold, identifyPerson } from './members.ts'
import { locateMessage } from './messages.ts'

// A merged forward shows whatever number and name its maker puts on each item.

const botNames = new WeakMap<CallPlan, Promise<{ user_id: number; nickname: string }>>()

/** Letters and digits alone, so that a stray dot or space does not make a borrowed name a new one. */
const skeleton = (name: string) => fold(name).replace(/[^\p{L}\p{N}]/gu, '') || fold(name)

async function membersOfTarget(plan: CallPlan): Promise<Member[]> {
  return plan.target?.type === 'group' ? plan.qq.api.listMembers(plan.target.id) : []
}

/** Who an item is shown as. Anyone but the bot or the caller, by number or by a member's name, needs `admin`. */
export async function authorOf(plan: CallPlan, data: Fields): Promise<Author> {
  const login = botNames.get(plan) ?? plan.qq.api.getLogin()
  botNames.set(plan, login)
  const bot = await login
  const number = asText(data.user_id ?? data.uin)
  const given = asText(data.nickname ?? data.name).slice(0, 60)
  const userId = number ? await identifyPerson(plan, number) : bot.user_id
  const time = asNumber(data.time) || undefined
  if (userId === bot.user_id && (!given || given === bot.nickname)) return { userId, name: bot.nickname, time }

  const members = given && plan.isUnconfined ? [] : await membersOfTarget(plan)
  const own = [bot.user_id, plan.caller.userId]
  const bearsName = ({ card, nickname }: Member) => [card, nickname].map(skeleton).includes(skeleton(given))
  const namesakes = given ? members.filter(bearsName) : []
  const isBorrowed = namesakes.some((member) => !own.includes(member.userId))
  if (!own.includes(userId) || isBorrowed) plan.require('admin', '在合并转发里以别人的名义发言')
  const member = members.find((each) => each.userId === userId)
  plan.lookups.markPrivate(!given && member !== undefined && plan.leavesCurrentChat)
  return { userId, name: given || (member ? displayName(member) : String(userId)), time }
}

/** A message that is to be sent on. Its chat is declared after the target, which therefore stays the target. */
export async function locateOriginal(plan: CallPlan, id: number): Promise<Message> {
  if (!plan.target) throw noTarget()
  plan.touch(plan.target)
  return locateMessage(plan, id)
}

/** An item that is a real message, under its real author. */
export async function nodeOfMessage(plan: CallPlan, id: number): Promise<Segment> {
  const { sender, time, segments } = await locateOriginal(plan, id)
  if (await plan.qq.api.canForwardById(id)) return { type: 'node', data: { id } }
  plan.lookups.markPrivate(plan.leavesCurrentChat)
  const content = segments.filter(({ type }) => type !== 'reply').map(byLink)
  return nodeSegment({ userId: sender.userId, name: displayName(sender), time: Math.floor(+time / 1000) }, content)
}

/** A received attachment is sent again by its link. */
const byLink = <Each extends RawSegment>(segment: Each): Each =>
  segment.data.url ? { ...segment, data: { ...segment.data, file: segment.data.url } } : segment
