import { setImmediate as breathe } from 'node:timers/promises'
import { configuration } from '../../core/config.ts'
import { messageSource, noteRead } from '../../core/provenance.ts'
import type { Scope } from '../../core/scope.ts'
import { coreSettings } from '../../core/settings.ts'
import { clip, oneLine } from '../../core/text.ts'
import { gaps } from '../../history/gaps.ts'
import { history } from '../../history/history.ts'
import { historyTables, type MessageRow, type StoredMessage, toStoredMessage } from '../../history/tables.ts'
import { defuse } from '../../history/transcript.ts'
import { accountId } from '../../qq/account-id.ts'
import { chatKey, groupChat } from '../../qq/chat.ts'
import { isBlocked } from '../../runtime/admission.ts'
import { shownAs } from '../../runtime/values.ts'
import { spellTime } from '../../time-phrases/wall-clock.ts'
import { Count } from './count.ts'
import { type Entry, List } from './list.ts'
import { isOpen, kindOf, type SignUp, signUps, sourceOf } from './store.ts'
import { letterOf } from './votes.ts'

const MESSAGES_AT_ONCE = 200
const NAME_CHARS = 16
const REMARK_CHARS = 30
const NAMES_IN_A_ROW = 15

/** The list is worked out from the stored messages each time, so recalls, restarts and outages need no upkeep. */
export async function tally(scope: Scope, signUp: SignUp) {
  const chat = groupChat(signUp.groupId)
  await scope.use(gaps).fill(chat)
  const selfId = scope.use(accountId).known
  const overlapping = scope
    .use(signUps)
    .inGroup(chat.id)
    .filter(({ openedAt, closesAt }) => openedAt <= signUp.closesAt && closesAt >= signUp.openedAt)
  const count = new Count(overlapping, selfId)
  const first = Math.min(signUp.afterRecord, ...overlapping.map(({ afterRecord }) => afterRecord))
  for (const [index, message] of (await messagesFor(scope, signUp, first)).entries()) {
    if (!isBlocked(scope, message.sender.userId)) count.take(message)
    if ((index + 1) % MESSAGES_AT_ONCE === 0) await breathe()
  }

  const list = count.lists.find((each) => each.signUp.id === signUp.id) ?? new List(signUp)
  const [entries, unsure] = [[...list.entries.values()], [...list.unsure.values()]]
  noteRead([sourceOf(signUp), ...[...entries, ...unsure].map(({ messageId }) => messageSource(selfId, messageId))])
  const { timezone } = scope.use(configuration).read(coreSettings)
  const state = isOpen(signUp) ? `${spellTime(signUp.closesAt, timezone)} 截止` : '已截止'
  const lines = [
    `${signUp.id} 号${kindOf(signUp)}“${defuse(signUp.title)}”，${state}`,
    ...(signUp.options.length > 0 ? voteLines(signUp, entries) : signUpLines(signUp, entries)),
    ...doubtLines(list),
    scope.use(gaps).describe(chat, { since: new Date(signUp.openedAt), until: new Date(signUp.closesAt) }),
  ]
  const rows = entries.map(({ userId, name, people, choices, remark }) => ({
    ...{ user_id: userId, name, people, remark: remark || undefined },
    choices: choices.map((index) => signUp.options[index]),
  }))
  const { id, title } = signUp
  const value = { id, title, is_open: isOpen(signUp), people: sumOf(entries), entries: rows }
  return shownAs({ ...value, unsure: unsure.map(({ name }) => name) }, lines.filter(Boolean).join('\n'))
}

/** In the order in which they were said, recalled ones included. */
async function messagesFor(scope: Scope, { groupId, closesAt, lastRecord }: SignUp, afterRecord: number) {
  const last = lastRecord ?? scope.use(history).lastRecord
  const messages: StoredMessage[] = []
  for (;;) {
    const rows = scope.use(historyTables).all<MessageRow>(
      `SELECT * FROM messages WHERE self_id = ? AND chat = ? AND record > ? AND record <= ? AND time < ?
       ORDER BY record LIMIT ${MESSAGES_AT_ONCE}`,
      ...[scope.use(accountId).known, chatKey(groupChat(groupId)), messages.at(-1)?.record ?? afterRecord, last],
      lastRecord === null ? closesAt : Number.MAX_SAFE_INTEGER,
    )
    messages.push(...rows.map(toStoredMessage))
    // QQ's times are whole seconds, and those of our own messages are not.
    if (rows.length < MESSAGES_AT_ONCE) return messages.sort((a, b) => secondOf(a) - secondOf(b))
    await breathe()
  }
}

const secondOf = ({ time }: StoredMessage) => Math.floor(+time / 1000)
const sumOf = (entries: Entry[]) => entries.reduce((sum, { people }) => sum + people, 0)
const shown = (text: string, length = NAME_CHARS) => defuse(clip(oneLine(text), length))

function someNames(people: { name: string }[]): string {
  const names = people.slice(0, NAMES_IN_A_ROW).map(({ name }) => shown(name))
  return `${names.join('、')}${people.length > names.length ? ' 等' : ''}`
}

function doubtLines({ unsure, entries, signUp }: List): string[] {
  const doubted = (isListed: boolean) => [...unsure].flatMap(([id, each]) => (entries.has(id) === isListed ? each : []))
  const [left, counted] = [doubted(false), doubted(true)]
  const again = signUp.options.length > 0 ? '“改成A”' : '“报名 2人”或“取消报名”'
  return [
    left.length > 0 && `拿不准，还没算上：${someNames(left)}`,
    counted.length > 0 && `先这样算了，但可能有变：${someNames(counted)}`,
    unsure.size > 0 && isOpen(signUp) && `麻烦说清楚一点，比如${again}。`,
  ].filter((line) => line !== false)
}

function signUpLines({ places }: SignUp, entries: Entry[]): string[] {
  let taken = 0
  const lines = entries.map(({ name, people, remark }, index) => {
    taken += people
    const details = [
      people > 1 && `${people} 人`,
      remark && shown(remark, REMARK_CHARS),
      places && taken > places && '候补',
    ]
    const aside = details.filter(Boolean).join('，')
    return `${index + 1}. ${shown(name)}${aside && `（${aside}）`}`
  })
  return [`共 ${taken} 人${places ? `，限 ${places} 人` : ''}`, ...lines]
}

function voteLines({ options }: SignUp, entries: Entry[]): string[] {
  const lines = options.map((option, index) => {
    const voters = entries.filter(({ choices }) => choices.includes(index))
    return `${letterOf(index)}. ${defuse(option)} ${voters.length} 票${voters.length > 0 ? `：${someNames(voters)}` : ''}`
  })
  return [`共 ${entries.length} 人投票`, ...lines]
}
