import type { Member } from '../../qq/roster.ts'

/** Columns that a member list shows only on request. */
export const EXTRA_COLUMNS = ['title', 'level', 'sex', 'age', 'join_time', 'last_sent_time', 'muted_until'] as const
export type ExtraColumn = (typeof EXTRA_COLUMNS)[number]

export function memberDetails(member: Member) {
  return {
    user_id: member.userId,
    nickname: member.nickname,
    card: member.card,
    role: member.role,
    title: member.title,
    level: member.level || undefined,
    sex: member.sex,
    age: member.age || undefined,
    join_time: member.joinTime,
    last_sent_time: member.lastSentTime,
    muted_until: member.mutedUntil && +member.mutedUntil > Date.now() ? member.mutedUntil : undefined,
  }
}

/** A row of a list. Nearly everyone is a plain member, so only other roles are spelt out. */
export function memberRow(member: Member, extra: readonly ExtraColumn[] = []) {
  const details = memberDetails(member)
  const { user_id, nickname, card, role } = details
  const requested = Object.fromEntries(extra.map((column) => [column, details[column]]))
  return { user_id, nickname, card, role: role === 'member' ? undefined : role, ...requested }
}
