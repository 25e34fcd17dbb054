import type { Capability, Implementation } from '../capabilities.ts'

/** A few more operations answer from what messages have shown, for baibao's own use, and are offered as no tool. */
const OFFERED = new Set<Capability>([
  'getLogin',
  'getStatus',
  'getVersion',
  'listGroups',
  'getGroup',
  'listMembers',
  'getMember',
  'findMember',
  'prepareMessage',
  'getMessage',
  'recallMessage',
  'mute',
  'listMuted',
  'muteEndOf',
  'answerGroupRequest',
  'listGroupRequests',
  'takeContent',
  'uploadFile',
  'group messages',
  'private messages',
  'keyboard segment',
  'group of fetched message',
  'time of fetched message',
  'distinct invitations',
])

export const TENCENT = {
  name: 'tencent',
  label: 'QQ 官方机器人',
  version: 'v2',
  has: (capability) => OFFERED.has(capability),
  answersBlindly: () => false,
} satisfies Implementation & { version: string }
