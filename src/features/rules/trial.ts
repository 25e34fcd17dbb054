import { setImmediate as breathe } from 'node:timers/promises'
import { configuration } from '../../core/config.ts'
import { untraced } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { clip } from '../../core/text.ts'
import { DAY, timeInZone } from '../../core/time.ts'
import { history } from '../../history/history.ts'
import { requests } from '../../history/requests.ts'
import { accountId } from '../../qq/account-id.ts'
import { groupChat } from '../../qq/chat.ts'
import { displayName } from '../../qq/roster.ts'
import { isBeyondRules } from '../../runtime/ranks.ts'
import { answerIn, contentOf, textContent } from './content.ts'
import { FloodMeter } from './flood.ts'
import { Matcher } from './matcher.ts'
import { polices, type Terms } from './rule.ts'

const DAYS = 7
const PAGE = 250
const MOST_MESSAGES = 50_000
const EXAMPLES = 3

/** Who and when, but never what: the words may be just what the rule is to remove. */
interface Hit {
  user_id: number
  name: string
  time: number
}

export interface Trial {
  hits: number
  people: number
  examples: Hit[]
  /** All of it as a sentence. */
  text: string
}

/**
 * What a rule would have matched in the past week. Undefined for events that are not stored.
 * `requestId` is the message that asks for the rule: it holds the rule's words, and is no hit.
 */
export async function tryRule(
  scope: Scope,
  groupId: number,
  terms: Terms,
  requestId?: number,
): Promise<Trial | undefined> {
  const { on, flood, strikes = 1, judge } = terms
  if (on !== 'message' && on !== 'join_request') return undefined
  const since = Date.now() - DAYS * DAY
  const { matches, isWhole } = await (on === 'message' ? inMessages : inRequests)(
    scope,
    groupId,
    terms,
    since,
    requestId,
  )

  const floods = flood && new FloodMeter(flood)
  const repeats = new Map<number, number[]>()
  const hits = matches.filter(({ user_id, time }) => {
    if (floods && !floods.overflows(user_id, time)) return false
    if (judge || strikes === 1) return true
    const inDay = [...(repeats.get(user_id) ?? []).filter((each) => time - each < DAY), time].slice(-strikes)
    repeats.set(user_id, inDay)
    return inDay.length >= strikes
  })

  const latestOfEach = new Map(hits.map((hit) => [hit.user_id, hit]))
  const examples = [...latestOfEach.values()].sort((a, b) => b.time - a.time).slice(0, EXAMPLES)
  const { timezone } = scope.use(configuration).read(coreSettings)
  const shown = examples.map(({ name, time }) => `${clip(name, 12)}（${timeInZone(time, timezone).slice(5)}）`)
  const period = isWhole ? `过去 ${DAYS} 天` : `最近 ${MOST_MESSAGES} 条消息里`
  const count = judge ? `会有 ${hits.length} 条交给模型判断` : `会命中 ${hits.length} 条`
  const text = `${period}${count}${shown.length > 0 && !judge ? `，例如${shown.join('、')}发的` : ''}。`
  return { hits: hits.length, people: latestOfEach.size, examples, text }
}

async function inMessages(scope: Scope, groupId: number, terms: Terms, since: number, requestId?: number) {
  const matcher = await Matcher.of([terms])
  const selfId = scope.use(accountId).known
  const matches: Hit[] = []
  let before: number | undefined
  for (let read = 0; read < MOST_MESSAGES; read += PAGE) {
    const page = untraced(() => scope.use(history).recent(groupChat(groupId), PAGE, before))
    const recent = page.filter(({ time }) => +time >= since)
    for (const { id, sender, segments, time } of recent.reverse()) {
      if (id === requestId || sender.userId === selfId || (polices(terms) && isBeyondRules(scope, sender))) continue
      const content = contentOf(segments)
      if (matcher.read(content)(terms) && (content.text || !terms.judge))
        matches.push({ user_id: sender.userId, name: displayName(sender) || String(sender.userId), time: +time })
    }
    if (page.length < PAGE || recent.length === 0) return { matches: matches.reverse(), isWhole: true }
    before = page[0]?.record
    await breathe()
  }
  return { matches: matches.reverse(), isWhole: false }
}

async function inRequests(scope: Scope, groupId: number, terms: Terms, since: number) {
  const matcher = await Matcher.of([terms])
  const matches = scope
    .use(requests)
    .all({ kind: 'join', groupId })
    .filter(({ time, comment }) => +time >= since && matcher.read(textContent(answerIn(comment)))(terms))
    .map(({ userId, time }) => ({ user_id: userId, name: String(userId), time: +time }))
  return { matches, isWhole: true }
}
