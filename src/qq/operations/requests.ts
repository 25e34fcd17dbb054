import type { RequestEvent } from '../events.ts'

export interface GroupAnswer {
  approve: boolean
  sub_type?: 'add' | 'invite'
  reason?: string
}

export interface ListedRequest extends Pick<RequestEvent, 'kind' | 'groupId' | 'comment'> {
  /** Undefined where the list has only names. */
  userId: number | undefined
  /** Empty where the list gives nothing that answers this very request. */
  flag: string
  name: string
  /** Undefined where the list does not say. */
  isAnswered: boolean | undefined
}

/** A `flag` is the back end's own text for one request. It is stored, so it must hold all that an answer needs. */
export interface RequestOperations {
  answerFriendRequest?(flag: string, approve: boolean, remark?: string): Promise<void>
  answerGroupRequest?(flag: string, answer: GroupAnswer): Promise<void>
  /** Join requests and invitations. Without it, only those that were heard are known. */
  listGroupRequests?(): Promise<ListedRequest[]>
  /** Whether a flag that nobody has heard or listed is, by its own form, that of an invitation for the bot. */
  isInvitationFlag?(flag: string): Promise<boolean>
  /** Whether a request is no longer open, where answering it would still succeed, or would answer another. */
  isRequestClosed?(flag: string): Promise<boolean>
}
