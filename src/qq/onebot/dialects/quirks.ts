import type { Capability } from '../../capabilities.ts'
import type { Message } from '../../events.ts'
import { ROOT_FOLDER } from '../../operations/files.ts'
import type { RefusalClass } from '../../refusal.ts'
import type { RawSegment } from '../../segments.ts'

type AnchorOf = (message: Pick<Message, 'id' | 'sequence'>) => object[]

export const byMessageId: AnchorOf = ({ id }) => [{ message_id: id }]
export const bySequence: AnchorOf = ({ sequence }) => [{ message_seq: sequence }]
/** NapCat hands the flag to QQ as a direction, and its older releases know only the second spelling. */
export const byIdEitherWay: AnchorOf = ({ id }) =>
  [true, false].map((flag) => ({ message_seq: id, reverse_order: flag, reverseOrder: flag }))

/** Every point on which implementations differ, beyond the actions that they have. */
export interface Quirks {
  /** What it cannot do, although its actions suggest that it can. */
  lacks: Capability[]
  /** What its retcodes mean, where they say more than its words. */
  retcodes: Record<number, RefusalClass | undefined>
  /** Actions that come back `ok` even when QQ refused them. */
  answersBlindly: string[]
  /** The longest card, title or group name that an action passes on. It ignores a longer one, and says `ok`. */
  longestText: Record<string, { bytes?: number; characters?: number } | undefined>
  /** What it skips, saying `ok`, when the person concerned owns the group. */
  skipsForOwner: ('set_group_card' | 'set_group_leave')[]
  /** Actions whose success has a retcode of 0 but no `status`. */
  omitsStatus: string[]
  /** Its HTTP server drops a request of over 2 MiB. */
  hasSmallHttpLimit: boolean

  /** `counted` ids start again whenever it does. Of an implementation that we do not know, they are `unproven`. */
  messageIds: 'lasting' | 'counted' | 'unproven'
  /** Its events leave out a sender's rank, a forward's content, which message was recalled, and that a leave was a kick. */
  hasSparseEvents: boolean
  pagesNewestFirst: boolean
  /** The ways to ask for the page of history that ends at a message, likeliest first. */
  historyAnchors: AnchorOf
  /** The most messages to ask for in a group's page of history that ends at a message, or else at the newest. */
  longestGroupPage(anchorId: number | undefined): number
  /** Whether a private chat's history can be paged from the account's own message. */
  pagesFromOwnMessage: boolean
  /** What a segment needs besides its usual data. */
  segmentExtras(segment: RawSegment): object | undefined
  /** It drops a face that is not in `FACES`, and sends the rest of the message. */
  dropsUnknownFaces: boolean
  /** It drops a custom music card that has no picture. */
  needsMusicImage: boolean
  /** It knows only its latest ids, and none after a restart. Listing a message in history gives it the same id again. */
  forgetsIds: boolean
  /** Whether `get_msg` says which group a message is in. */
  namesGroupOfMessage: boolean
  /** The time that `get_msg` gives is off by its host's time zone. */
  shiftsTimeOfMessage: boolean
  /** Whether `get_forward_msg` takes the id of the message that carries the forward. */
  opensForwardByMessageId: boolean
  /** Whether an item of a forward may be just this message's id. */
  forwardsById(messageId: number): boolean
  /** If not, it silently skips each item of a forward that is no real message. */
  makesUpForwards: boolean
  /** Whether a forward may carry the words for its card. */
  takesForwardCover: boolean
  /** A private message to someone who is no friend has to name a group that they share. */
  needsGroupForStrangers: boolean
  /** `mark_msg_as_read` takes a chat in place of a message. */
  marksChatAsRead: boolean
  reactionParams(emojiId: string, isAdded: boolean): object
  /** How `fetch_emoji_like` is told the emoji. */
  emojiParams(id: string, type: string): object

  /** Without them, received media is only its link. */
  hasMediaIds: boolean
  /** The parameter that takes a segment's `file_id`. */
  mediaIdKey: 'file' | 'file_id'
  /** The `out_format` that leaves a voice clip as it is. */
  unconvertedFormat: '' | undefined
  /** Whether `get_record` gives a link. If not, it gives bytes, but only of a clip that it converts. */
  linksRecords: boolean
  /** Whether it turns any audio into a voice message. */
  convertsVoice: boolean
  /** If not, `ocr_image` reads only an image that QQ has, by its id or link. */
  recognisesBytes: boolean
  videoCoverKey: 'thumb' | 'cover'
  /** If not, it takes only a link or a path. */
  takesInlineMedia: boolean
  /** An upload arrives as a card with a link, and is not among the group's files. */
  uploadsAsLink: boolean
  /** What it will read only from its own disk. */
  needsPathFor: ('file' | 'video')[]
  /** If not, `download_file` takes only a URL. */
  storesBytes: boolean

  /** A folder's listing stops early unless it is given `file_count`. */
  needsFileCount: boolean
  /** Of two listings under way at once, either may get the other's files. */
  mixesListings: boolean
  /** Actions that need a group file's `busid`. */
  needsBusId: ('get_group_file_url' | 'delete_group_file')[]
  /** `get_private_file_url` needs the sender and the file's hash. */
  needsFileSender: boolean
  newFolderParams(name: string): object
  /** `rename_group_file` is told which folder the file is in. */
  renamesWithinFolder: boolean
  moveFileParams(from: string, to: string): object
  /** Whether the used and total space of a group's files are real. */
  measuresFileSpace: boolean

  /** The retcode that, with no words, means that someone is not in a group. */
  strangerRetcode: number | undefined
  /** A member's record has their mute only when it comes from the cache. */
  hasMutesOnlyCached: boolean
  /** The honours whose lists it never fills. */
  missingHonors: string[]
  /** The field of `get_group_info` that is not 0 while everyone is muted. */
  wholeMuteKey: string | undefined
  /** How a notice's `pinned` and `confirm_required` are written, if it takes them. */
  noticeOptions: 'number' | 'boolean' | undefined
  takesNoticeImage: boolean
  receivedLikesAction: string

  /** The field of a listed request that leads to its flag. */
  requestKey: 'flag' | 'request_id'
  /** The field of a listed invitation that holds the inviter. */
  inviterKey: 'invitor_uin' | 'actor'
  /** Given a flag that matches no open request exactly, it answers another from the same group. */
  answersNearestRequest: boolean
  /** A member's inviting someone else comes as the same event as an invitation for the bot. */
  confusesInvitations: boolean
  /** Whether accepting a friend can set their remark. */
  takesFriendRemark: boolean
}

/** What a dialect does unless it says otherwise, and what is assumed of an implementation that we do not know. */
export const USUAL_QUIRKS: Quirks = {
  lacks: [],
  retcodes: {},
  answersBlindly: [],
  longestText: {},
  skipsForOwner: [],
  omitsStatus: [],
  hasSmallHttpLimit: false,

  messageIds: 'lasting',
  hasSparseEvents: false,
  pagesNewestFirst: false,
  historyAnchors: (message) => [byMessageId, byIdEitherWay, bySequence].flatMap((anchorOf) => anchorOf(message)),
  longestGroupPage: () => Infinity,
  pagesFromOwnMessage: true,
  segmentExtras: () => undefined,
  dropsUnknownFaces: false,
  needsMusicImage: false,
  forgetsIds: false,
  namesGroupOfMessage: true,
  shiftsTimeOfMessage: false,
  opensForwardByMessageId: true,
  forwardsById: () => true,
  makesUpForwards: true,
  takesForwardCover: true,
  marksChatAsRead: false,
  reactionParams: (emoji_id, set) => ({ emoji_id, set }),
  needsGroupForStrangers: false,
  emojiParams: (emojiId, emojiType) => ({ emojiId, emojiType }),

  hasMediaIds: true,
  mediaIdKey: 'file_id',
  unconvertedFormat: undefined,
  linksRecords: false,
  convertsVoice: false,
  recognisesBytes: true,
  videoCoverKey: 'thumb',
  takesInlineMedia: true,
  uploadsAsLink: false,
  needsPathFor: [],
  storesBytes: true,

  needsFileCount: false,
  mixesListings: false,
  needsBusId: [],
  needsFileSender: false,
  newFolderParams: (name) => ({ name, parent_id: ROOT_FOLDER }),
  moveFileParams: (from, to) => ({ parent_directory: from, target_directory: to }),
  renamesWithinFolder: true,
  measuresFileSpace: true,

  strangerRetcode: undefined,
  hasMutesOnlyCached: false,
  missingHonors: [],
  wholeMuteKey: undefined,
  noticeOptions: 'number',
  takesNoticeImage: true,
  receivedLikesAction: 'get_profile_like',

  requestKey: 'flag',
  inviterKey: 'invitor_uin',
  answersNearestRequest: false,
  confusesInvitations: false,
  takesFriendRemark: true,
}
