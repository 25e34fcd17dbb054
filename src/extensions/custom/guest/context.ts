import type { RequestOptions } from '../../../net/client.ts'
import type { CustomContext } from '../library.ts'
import type { FetchReply } from '../protocol.ts'
import { api, reply } from './api.ts'
import { bot, builtin, getMember, getMessage, pickGroup, pickMember, pickUser } from './bot.ts'
import { awaited, currentCall, request } from './calls.ts'
import { CustomTool } from './forms.ts'
import { flatten, segment } from './messages.ts'

const facts = () => currentCall()?.facts
const isMaster = () => facts()?.role === 'owner'

/** The message that the call came from, as Yunzai shapes it. Null outside a chat. */
function getEvent() {
  const { chat, userId: user_id, message, groupRole: role } = facts() ?? {}
  if (!chat) return null
  const group_id = chat.type === 'group' ? chat.id : undefined
  const segments = message?.segments ?? []
  const dataOf = (wanted: string) => segments.flatMap(({ type, data }) => (type === wanted ? [data] : []))
  const quoted = dataOf('reply')[0]?.id
  const mentioned = dataOf('at').map(({ qq }) => Number(qq))
  const pictures = dataOf('image').map(({ url, file }) => url ?? file)
  return {
    ...{ user_id, group_id, self_id: bot.uin, message_id: message?.id, time: message?.time, message_type: chat.type },
    message: segments.map(flatten),
    raw_message: message?.cq ?? '',
    msg: segments
      .map(({ type, data }) => (type === 'text' ? data.text : ''))
      .join('')
      .trim(),
    at: mentioned.findLast((id) => id && id !== bot.uin),
    atBot: mentioned.some((id) => id === bot.uin),
    img: pictures.length > 0 ? pictures : undefined,
    sender: { user_id, nickname: message?.nickname, card: message?.card, role },
    ...{ isGroup: chat.type === 'group', isPrivate: chat.type === 'private', isMaster: isMaster(), bot },
    group: group_id && pickGroup(group_id),
    member: group_id && user_id && pickMember(group_id, user_id),
    friend: group_id ? undefined : pickUser(chat.id),
    source: quoted ? { message_id: quoted } : undefined,
    reply: (content: unknown, quote?: boolean, options?: { at?: boolean }) =>
      reply(options?.at && group_id && user_id ? [segment.at(user_id), ' ', content].flat() : content, quote),
    async getReply() {
      const found = quoted ? await getMessage(quoted) : null
      return found && { ...found, message: found.message.map(flatten) }
    },
  }
}

async function getBotPermission(groupId = getEvent()?.group_id) {
  const self = Number(bot.uin ?? (await builtin('get_login_info')).user_id)
  const { role = 'unknown' } = groupId ? await getMember(groupId, self).catch(() => ({ role: undefined })) : {}
  return { role, isAdmin: role === 'admin' || role === 'owner', isOwner: role === 'owner', inGroup: role !== 'unknown' }
}

const adapter = () => facts()?.dialect ?? 'onebot'

/** One object for the process, so that a file may keep it. Every member answers for the call that is asking. */
const context = {
  get role() {
    return facts()?.role ?? 'member'
  },
  get caller() {
    return { userId: facts()?.userId, chat: facts()?.chat }
  },
  get timezone() {
    return facts()?.timezone ?? 'UTC'
  },
  get isMaster() {
    return isMaster()
  },
  get event() {
    return getEvent()
  },
  call: (name: string, args: object = {}) => request({ kind: 'tool', name, args, builtinOnly: false }),
  ...{ bot, getEvent, getBotPermission, message: segment },
  getBot: () => bot,
  getApi: () => api,
  getAdapter: () => ({ adapter: adapter(), isNT: true, canAiVoice: adapter() === 'napcat' }),
  isNapCat: () => adapter() === 'napcat',
  isNT: () => true,
  isIcqq: () => false,
  isQQBot: () => false,
} satisfies CustomContext & Record<string, unknown>

const withCallableMaster = Object.create(context, { isMaster: { value: isMaster } })

/** Some files call `ctx.isMaster()`. A function is always truthy, so only a file that never does otherwise gets one. */
export function contextFor(source: string): unknown {
  const isAlwaysCalled = source.includes('isMaster') && !/\bisMaster\b(?!(\?\.)?\()/.test(source)
  return isAlwaysCalled ? withCallableMaster : context
}

/** The request leaves from baibao, through the address guard. */
async function guardedFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const [{ fetchThrough }, { unlessAborted }, { Readable }] = await Promise.all([
    import('../../../net/fetch.ts'),
    import('../../../net/abort.ts'),
    import('node:stream'),
  ])
  async function open(url: URL, { signal, method, headers, redirect, body }: RequestOptions) {
    signal?.throwIfAborted()
    const encoded = body === undefined ? undefined : Buffer.from(body).toString('base64')
    const asking = request<FetchReply>({ kind: 'fetch', url: url.href, method, headers, redirect, body: encoded })
    const answer = await (signal ? unlessAborted(asking, signal) : asking)
    return { ...answer, body: Readable.from([Buffer.from(answer.body, 'base64')]) }
  }
  return fetchThrough(open, input, init)
}

export function installGlobals(): void {
  const { debug, info, warn, error } = console
  Object.assign(globalThis, {
    [Symbol.for('baibao')]: { getBuiltinToolContext: () => context, CustomTool },
    fetch: (...args: Parameters<typeof guardedFetch>) => awaited(guardedFetch(...args)),
    Bot: bot,
    segment,
    logger: { debug, info, warn, error, mark: info },
  })
}
