import type { Member } from '../roster.ts'

export interface Freshness {
  /** Asks QQ rather than any cache. */
  no_cache?: boolean
}

export interface Group {
  group_id: number
  group_name: string
  member_count: number
  max_member_count: number
}

/** What anyone could see on a profile card. The bot's own remark for the person is left out. */
export interface Profile {
  user_id: number
  nickname: string
  sex: string
  age: number | undefined
  level: number | undefined
  signature: string
  registered: Date | undefined
}

export const HONORS = {
  talkative: '龙王',
  performer: '群聊之火',
  legend: '群聊炽焰',
  strong_newbie: '冒尖小春笋',
  emotion: '快乐源泉',
} as const

export type Honor = keyof typeof HONORS

export interface Honors {
  dragonKing: { user_id: number; name: string; days: number | undefined } | undefined
  holders: { honor: string; user_id: number; name: string; description: string }[]
}

/** Groups, their members, and friends. */
export interface MemberOperations {
  /** `wanted` spares a back end that must ask about each group. Others may be listed all the same. */
  listGroups?(freshness?: Freshness, wanted?: readonly number[]): Promise<Group[]>
  getGroup?(groupId: number, freshness?: Freshness): Promise<Group>
  /** Through `Roster.members`, which keeps the list for a while. */
  listMembers?(groupId: number, freshness?: Freshness): Promise<Member[]>
  /** Fails for someone who is not in the group. */
  getMember?(groupId: number, userId: number, freshness?: Freshness): Promise<Member>
  /** The member as they are now, or undefined if they are not in the group. Rights rest on the rank that it gives. */
  findMember(groupId: number, userId: number): Promise<Member | undefined>
  getProfile?(userId: number, freshness?: Freshness): Promise<Profile>

  listFriends?(): Promise<{ user_id: number; nickname: string; remark: string }[]>
  deleteFriend?(userId: number): Promise<void>
  sendLike?(userId: number, times: number): Promise<void>
  sendGift?(groupId: number, userId: number, giftId: number): Promise<void>

  getHonors?(groupId: number, type: Honor | 'all'): Promise<Honors>
  signIn?(groupId: number): Promise<void>
  listSignIns?(groupId: number): Promise<{ user_id: number; name: string; time: Date | undefined }[]>
}
