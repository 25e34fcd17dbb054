import type { GroupRole } from '../qq/chat.ts'

/** In rising order. A `manager` is a QQ group's owner or admin, acting within that group. */
export const ROLES = ['member', 'manager', 'admin', 'owner'] as const
export type Role = (typeof ROLES)[number]

export const ROLE_LABELS: Record<Role, string> = {
  member: '普通成员',
  manager: '群主或群管理员',
  admin: '机器人的管理员',
  owner: '机器人的主人',
}

export const isAtLeast = (role: Role, least: Role): boolean => ROLES.indexOf(role) >= ROLES.indexOf(least)
export const higherRole = (a: Role, b: Role): Role => (isAtLeast(a, b) ? a : b)

export const GROUP_RANKS: Record<GroupRole, number> = { member: 0, admin: 1, owner: 2 }
export const GROUP_ROLE_LABELS: Record<GroupRole, string> = { member: '普通成员', admin: '群管理员', owner: '群主' }
