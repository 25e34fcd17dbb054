import type { Segment } from '../segments.ts'

export interface MutedMember {
  user_id: number
  name: string
  until: Date
}

export interface Announcement {
  /** Its place in QQ's own order, from 1. */
  index: number
  notice_id: string
  time: Date | undefined
  user_id: number
  images: number | undefined
  text: string
}

export interface AnnouncementDraft {
  content: string
  /** As `base64://`. */
  image?: string
  pinned?: boolean
  confirm_required?: boolean
}

/** Some implementations give no id, and others no content. */
export interface EssenceMessage {
  messageId: number | undefined
  time: Date | undefined
  userId: number
  name: string
  segments: Segment[]
}

/** Running a group. */
export interface ModerationOperations {
  /** 0 seconds lifts a mute. */
  mute?(groupId: number, userId: number, seconds: number): Promise<void>
  muteEveryone?(groupId: number, enable: boolean): Promise<void>
  listMuted?(groupId: number): Promise<MutedMember[]>
  /** When a member's mute ends, in epoch milliseconds: 0 if there is none, undefined where QQ does not say. */
  muteEndOf?(groupId: number, userId: number): Promise<number | undefined>
  /** Undefined where QQ does not say. */
  isEveryoneMuted?(groupId: number): Promise<boolean | undefined>
  kick?(groupId: number, userId: number, rejectRejoin?: boolean): Promise<void>
  setAdmin?(groupId: number, userId: number, enable: boolean): Promise<void>
  setCard?(groupId: number, userId: number, card: string): Promise<void>
  /** For good, unless `seconds` is above 0. */
  setTitle?(groupId: number, userId: number, title: string, seconds?: number): Promise<void>
  allowAnonymous?(groupId: number, enable: boolean): Promise<void>
  muteAnonymous?(groupId: number, flag: string, seconds: number): Promise<void>

  renameGroup?(groupId: number, name: string): Promise<void>
  /** `file` is `base64://`. */
  setPortrait?(groupId: number, file: string): Promise<void>
  leaveGroup?(groupId: number, dismiss?: boolean): Promise<void>
  getAtAllRemain?(groupId: number): Promise<{ can_at_all: boolean; remain_for_group: number; remain_for_bot: number }>

  listAnnouncements?(groupId: number): Promise<Announcement[]>
  postAnnouncement?(groupId: number, draft: AnnouncementDraft): Promise<void>
  deleteAnnouncement?(groupId: number, noticeId: string): Promise<void>
  listEssence?(groupId: number): Promise<EssenceMessage[]>
  addEssence?(messageId: number): Promise<void>
  removeEssence?(messageId: number): Promise<void>
}
