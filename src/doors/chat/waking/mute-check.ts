import { MINUTE } from '../../../core/time.ts'
import type { QQAccount } from '../../../qq/account.ts'
import type { Chat } from '../../../qq/chat.ts'
import { QQ } from '../../../qq/qq.ts'

const unknown = () => undefined

/** Finds out what notices leave open about whether the bot is muted in a group, so that the outbox knows. */
export class MuteCheck {
  readonly #account: QQAccount
  readonly #groupId: number | undefined
  #checkedAt = Number.NEGATIVE_INFINITY

  constructor(account: QQAccount, chat: Chat) {
    this.#account = account
    this.#groupId = chat.type === 'group' ? chat.id : undefined
  }

  /** Whether a whole-group mute silences the bot depends on its rank. */
  async beforeTurn(): Promise<void> {
    const groupId = this.#groupId
    if (!groupId || !this.#account.reported.get('whole mute', [groupId])) return
    await new QQ(this.#account).api.listMembers(groupId).catch(unknown)
  }

  /** No notice tells of a mute that began before the connection did. */
  async afterFailure(): Promise<void> {
    const groupId = this.#groupId
    const account = this.#account
    if (!groupId || !account.online || !account.hearsEvents || performance.now() - this.#checkedAt < MINUTE) return
    this.#checkedAt = performance.now()
    const { api } = new QQ(account)
    const selfId = account.knownSelfId ?? 0
    const mutedUntil = await api.muteEndOf(groupId, selfId).catch(unknown)
    if (mutedUntil) account.reported.set('mute', [groupId, selfId], mutedUntil)
    const isWholeMuted = await api.isEveryoneMuted(groupId).catch(unknown)
    if (isWholeMuted) account.reported.set('whole mute', [groupId], true)
  }
}
