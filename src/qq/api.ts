import { messageSource, noteRead } from '../core/provenance.ts'
import { maskStrings } from '../core/secrets.ts'
import type { QQAccount } from './account.ts'
import type { Cancellation } from './backend.ts'
import type { Operation, Operations } from './capabilities.ts'
import { type Chat, groupChat } from './chat.ts'
import { linkOnly } from './operations/media.ts'
import type { Origin } from './outbox/origin.ts'
import { inline, startOf } from './payload.ts'
import { Refusal } from './refusal.ts'
import { muteEnd } from './roster.ts'

/** Every operation. One that the back end lacks fails as `unsupported`, unless it has a default. */
export type Api = Required<Operations>

const DEFAULTS: Partial<Api> = {
  canForwardById: async () => false,
  countReactions: async () => undefined,
  freshCopy: async () => linkOnly(''),
  isEveryoneMuted: async () => undefined,
  isInvitationFlag: async () => false,
  isRequestClosed: async () => false,
  listGroupRequests: async () => [],
  muteEndOf: async () => undefined,
  takeContent: async (payload) => inline(await startOf(payload, payload.size)),
}

/** What an operation's success tells us on any protocol, since no notice need follow. */
const CONSEQUENCES: { [Name in Operation]?: (account: QQAccount, ...args: Parameters<Api[Name]>) => void } = {
  mute: ({ roster }, groupId, userId, seconds) => roster.update(groupId, userId, { mutedUntil: muteEnd(seconds) }),
  kick: ({ roster }, groupId, userId) => roster.remove(groupId, userId),
  setAdmin: ({ roster }, groupId, userId, enable) =>
    roster.update(groupId, userId, { role: enable ? 'admin' : 'member' }),
  setCard: ({ roster }, groupId, userId, card) => roster.update(groupId, userId, { card }),
  setTitle: ({ roster }, groupId, userId, title) => roster.update(groupId, userId, { title }),
  leaveGroup: ({ roster }, groupId) => roster.forget(groupId),
  recallMessage: ({ events }, messageId) => events.emit('recalled', messageId),
}

/** The ids of the messages whose content an operation hands out. */
const MESSAGES_READ: {
  [Name in Operation]?: (
    result: Awaited<ReturnType<Api[Name]>>,
    ...args: Parameters<Api[Name]>
  ) => (number | undefined)[]
} = {
  getMessage: (_message, id) => [id],
  getForwardInMessage: (_items, id) => [Number(id)],
  fetchHistory: ({ messages }) => messages.map(({ id }) => id),
  listEssence: (items) => items.map(({ messageId }) => messageId),
}

/** QQ takes these for abuse when they come in bulk. */
const MODERATION = new Set<Operation>([
  'mute',
  'muteAnonymous',
  'kick',
  'setAdmin',
  'setCard',
  'setTitle',
  'recallMessage',
  'deleteFriend',
  'answerGroupRequest',
])

/** These put something in a chat, so they go through the outbox as a message does. */
const POSTS: { [Name in Operation]?: (...args: Parameters<Api[Name]>) => Chat } = {
  uploadFile: (chat) => chat,
  makeAiVoice: groupChat,
  sendGift: groupChat,
}

/** Who is using an account, and why. */
export interface Use {
  account: QQAccount
  cancellation: Cancellation | undefined
  origin: Origin
}

type Untyped<Result = unknown> = ((...args: unknown[]) => Result) | undefined

async function perform({ account, cancellation, origin }: Use, name: Operation, args: unknown[]): Promise<unknown> {
  cancellation?.throwIfAborted()
  const operation = (await account.backend()).operations(name, cancellation) ?? (DEFAULTS[name] as Untyped)
  if (!operation) {
    const { label } = await account.implementation()
    throw new Refusal('unsupported', `${label} 没有这个功能（${name}）`, { class: 'unsupported' })
  }
  if (MODERATION.has(name)) await account.outbox.moderation.turnOf(origin)
  const chat = (POSTS[name] as Untyped<Chat>)?.(...args)
  let result: unknown
  if (chat) {
    const prepare =
      async (masked: unknown[]) =>
      async (...sending: unknown[]) => {
        result = await operation(...masked, ...sending)
        return undefined
      }
    const isCancelled = () => cancellation?.aborted ?? false
    await account.outbox.send({ chat, content: args, prepare, isLengthy: name === 'uploadFile', isCancelled }, origin)
  } else result = await operation(...maskStrings(args))
  ;(CONSEQUENCES[name] as Untyped)?.(account, ...args)
  const read = (MESSAGES_READ[name] as Untyped<(number | undefined)[]>)?.(result, ...args)
  if (read) noteRead(read.flatMap((id) => (id ? [messageSource(account.knownSelfId ?? 0, id)] : [])))
  return result
}

export function apiOf(use: Use): Api {
  return new Proxy({} as Api, {
    get:
      (_api, name: Operation) =>
      (...args: unknown[]) =>
        perform(use, name, args),
  })
}
