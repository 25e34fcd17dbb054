import { Failure } from '../../core/failure.ts'
import { groupChat } from '../chat.ts'
import type { GroupAnswer, ListedRequest } from '../operations/requests.ts'
import { Refusal } from '../refusal.ts'
import { asFields, asRows, asText, type Fields } from '../values.ts'
import type { Bot } from './bot.ts'
import type { CallOptions } from './client.ts'

const LONGEST_PAGE = 50
const MOST_PAGES = 3
/** QQ allows 30 such calls a minute. */
const MOST_GROUPS = 10

/** From an event, or a row of a group's list. The flag holds short ids, since the model sees it. */
export function readJoinRequest({ directory }: Bot, fields: Fields, listedIn?: number) {
  const [group, applicant] = [asText(fields.group_openid), asText(fields.member_openid)]
  if (!applicant || !(listedIn || group)) return undefined
  const [groupId, userId] = [listedIn ?? directory.idOf(group), directory.idOf(applicant)]
  const name = asText(fields.username)
  directory.see(groupId, userId, { nickname: name, role: 'absent' })
  const { verify_message, review_qa_list } = asFields(fields.verify_info)
  const answers = asRows(review_qa_list).map(
    ({ question, answer }) => `问题：${asText(question)}\n答案：${asText(answer)}`,
  )
  const comment = answers.join('\n') || asText(verify_message)
  const flag = `${groupId}:${userId}:${asText(fields.join_request_id)}`
  return { kind: 'join' as const, groupId, userId, name, comment, flag }
}

/** Of the groups in which the bot is an admin. */
export async function listJoinRequests(bot: Bot, options: CallOptions): Promise<ListedRequest[]> {
  async function ofGroup(groupId: number): Promise<ListedRequest[]> {
    const path = `${bot.directory.pathOf(groupChat(groupId))}/join_request_list`
    const rows: Fields[] = []
    for (let page = 0, cursor = ''; page < MOST_PAGES && (page === 0 || cursor); page++) {
      const query = `?${new URLSearchParams({ limit: String(LONGEST_PAGE), ...(cursor && { cursor }) })}`
      const reply = await bot.client.call('GET', path + query, undefined, options).catch((error: unknown): Fields => {
        if (error instanceof Refusal && error.kind !== 'auth') return {}
        throw error
      })
      rows.push(...asRows(reply.list))
      cursor = asText(reply.next_cursor)
    }
    return rows.flatMap((row) => {
      const request = row.auto_approved ? undefined : readJoinRequest(bot, row, groupId)
      return request ? { ...request, isAnswered: false } : []
    })
  }
  return (await Promise.all(bot.directory.groups().slice(0, MOST_GROUPS).map(ofGroup))).flat()
}

export async function answerJoinRequest(bot: Bot, flag: string, answer: GroupAnswer, options: CallOptions) {
  const { client, directory } = bot
  const [, groupId, userId, requestId] = /^(\d+):(\d+):(.*)$/s.exec(flag) ?? []
  if (!groupId) throw new Failure('param', '这不是官方机器人的加群申请', { hint: '用 get_group_system_msg 查看 flag' })
  const applicant = encodeURIComponent(directory.openIdOf(Number(userId)))
  const body = {
    op: answer.approve ? 'approve' : 'decline',
    join_request_id: requestId || undefined,
    reject_reason: (!answer.approve && answer.reason) || undefined,
  }
  await client.call(
    'POST',
    `${directory.pathOf(groupChat(Number(groupId)))}/approval_join_request/${applicant}`,
    body,
    options,
  )
  if (answer.approve) directory.see(Number(groupId), Number(userId), { role: 'member', joinedAt: Date.now() })
}
