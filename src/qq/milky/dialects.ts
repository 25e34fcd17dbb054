import type { Api } from './apis.ts'

/** How an implementation departs from the protocol. */
export interface Dialect {
  /** Undefined for one that we do not know. */
  name: string | undefined
  label: string
  missing: readonly Api[]
  /** It answers `ok` to these whatever QQ said. */
  blind: readonly Api[]
  /** It reports a kick that worked as failed, and one that failed as done. */
  reversesKick?: boolean
  /** `get_message` goes on giving a message that was recalled, from its cache. History comes from QQ. */
  keepsRecalled?: boolean
  /** It leaves out a picture, clip or video that it cannot process, and the send succeeds. */
  dropsMedia?: boolean
  /** It makes a forward by posting each item to the chat for all to see, and recalling it. */
  postsForwardItems?: boolean
  /** An upload becomes a card with a link, and its id names no group file. */
  uploadsAsLink?: boolean
  cannotSendFaces?: boolean
  /** Rejecting a filtered friend request does nothing. */
  ignoresFilteredRejection?: boolean
  /** Announcements come as QQ's web page escaped them. */
  escapesAnnouncements?: boolean
  /** A page of history that holds nothing is HTTP 500. */
  crashesOnEmptyHistory?: boolean
  /** A friend's number is their client's own counter, so asking for it may give another message. */
  confusesPrivateNumbers?: boolean
}

export interface KnownDialect extends Dialect {
  name: string
  /** Its `impl_name`. */
  implName: string
  /** The version whose source was read. */
  version: string
  milkyVersion: string
}

const RECALLS = ['recall_group_message', 'recall_private_message'] as const

export const DIALECTS: readonly KnownDialect[] = [
  {
    name: 'llbot',
    label: 'LLBot',
    implName: 'LLBot',
    version: '8.1.7',
    milkyVersion: '1.3',
    missing: [],
    blind: RECALLS,
    dropsMedia: true,
    ignoresFilteredRejection: true,
    escapesAnnouncements: true,
  },
  {
    name: 'napuketto',
    label: 'Napuketto',
    implName: 'napukettoqq',
    version: '0.17.1',
    milkyVersion: '1.3',
    missing: ['get_private_file_download_url'],
    blind: ['set_group_member_card', 'set_group_member_admin'],
    postsForwardItems: true,
    uploadsAsLink: true,
  },
  {
    name: 'lagrange',
    label: 'Lagrange',
    implName: 'Lagrange.Core',
    version: '58a4f99',
    milkyVersion: '1.2',
    missing: [
      'get_cookies',
      'get_csrf_token',
      'get_group_announcements',
      'send_group_announcement',
      'delete_group_announcement',
      'get_forwarded_messages',
      'get_group_essence_messages',
      'get_friend_requests',
      'accept_friend_request',
      'reject_friend_request',
      'delete_friend',
      'send_profile_like',
      'set_group_member_admin',
      'set_group_avatar',
      'set_nickname',
      'set_bio',
      'mark_message_as_read',
      'get_private_file_download_url',
      'rename_group_file',
      'get_peer_pins',
      'get_custom_face_url_list',
    ],
    blind: [...RECALLS, 'kick_group_member'],
    reversesKick: true,
    keepsRecalled: true,
    cannotSendFaces: true,
    crashesOnEmptyHistory: true,
    confusesPrivateNumbers: true,
  },
  {
    name: 'yogurt',
    label: 'Yogurt',
    implName: 'Yogurt',
    version: '83fa020',
    milkyVersion: '1.2',
    missing: [],
    blind: RECALLS,
  },
]

const ADDED_IN_1_1: Api[] = ['set_avatar', 'set_nickname', 'set_bio', 'delete_friend', 'get_custom_face_url_list']

/** One that we do not know is taken to have every API of its version, and its recalls are checked. */
export function dialectOf(implName: string, milkyVersion: string): Dialect {
  const known = DIALECTS.find((dialect) => implName.toLowerCase().includes(dialect.name))
  const dialect = known ?? { name: undefined, label: implName || 'Milky 协议端', missing: [], blind: RECALLS }
  return /^1\.0\b/.test(milkyVersion) ? { ...dialect, missing: [...dialect.missing, ...ADDED_IN_1_1] } : dialect
}
