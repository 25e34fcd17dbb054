import { stat } from 'node:fs/promises'
import * as z from 'zod'
import { confine, type LocalPath } from '../../files/confine.ts'
import { MediaSource } from '../../media/source.ts'
import { parseHttpUrl } from '../../net/url.ts'
import { isSameChat } from '../../qq/chat.ts'
import type { Message } from '../../qq/events.ts'
import type { Received } from '../../qq/operations/media.ts'
import { FILE_ID } from '../../qq/operations/media.ts'
import { resourceIdsOf } from '../../qq/resources.ts'
import type { CallPlan } from '../plan.ts'
import { Reference } from '../reference.ts'
import { locateResource, storeOf } from './messages.ts'

const LONGEST_INLINE = 64 * 1024 * 1024
const INLINE_PREFIX = /^(base64:\/\/|data:[^,]{0,200};base64,)/i
/** Anything longer cannot be an id or a path. */
const SHORTEST_BARE_BASE64 = 2000

/** The segment type to assume for an id that no known message holds. */
type Expected = 'image' | 'record' | 'video' | 'file'

function inlineSource(text: string, context: z.RefinementCtx): Reference<MediaSource> {
  const encoded = text.replace(INLINE_PREFIX, '')
  const bytes = /[^\w+/=\s-]/.test(encoded) ? undefined : Buffer.from(encoded, 'base64')
  if (bytes?.length) return new Reference('content', () => new MediaSource({ type: 'bytes', bytes }))
  context.addIssue({ code: 'custom', message: '不是有效的 base64' })
  return z.NEVER
}

/** The attachment with this id, if a known message carries it. */
async function findReceived(plan: CallPlan, id: string): Promise<Received | undefined> {
  const within = (message: Message | undefined) => {
    const segment = message?.segments.find((each) => resourceIdsOf([each]).includes(id))
    return segment && { segment, chat: message?.chat }
  }
  // Looked up in any case, so that what is made from it is erased with its message.
  const stored = (await storeOf(plan))?.withResource(id, plan.target)
  return within(plan.caller.message) ?? within(stored)
}

/** For an id seen outside any stored message, such as in a forward or an upload notice. */
async function bareId(plan: CallPlan, file: string, type: Expected): Promise<Received> {
  const chats = (await storeOf(plan))?.chatsWithResource(file) ?? []
  return { segment: { type, data: { file } }, chat: chats.find((chat) => isSameChat(chat, plan.target)) ?? chats[0] }
}

/** Declares that the call uses a path in the files folder. */
export async function locateFile(plan: CallPlan, given: string): Promise<LocalPath> {
  plan.requireShared('owner', '使用本地文件')
  plan.result.markPrivate()
  return confine(plan.scope, given)
}

async function isLocalFile(plan: CallPlan, name: string): Promise<boolean> {
  if (/[\\/:]|^[.~]/.test(name)) return !FILE_ID.test(name)
  if (plan.callerRole !== 'owner') return false
  return confine(plan.scope, name)
    .then(({ absolute }) => stat(absolute))
    .then(Boolean, () => false)
}

/** Finds and authorises what a string names, without reading it. */
async function locateMedia(plan: CallPlan, given: string, expected: Expected): Promise<MediaSource> {
  // Lagrange's ids are links, so ids come first.
  const received = await findReceived(plan, given)
  if (!received && /^https?:/i.test(given)) {
    plan.sendsOut = true
    return new MediaSource({ type: 'url', url: parseHttpUrl(given) })
  }
  if (!received && (await isLocalFile(plan, given))) {
    return new MediaSource({ type: 'file', path: await locateFile(plan, given) })
  }
  await locateResource(plan, given)
  return MediaSource.received(received ?? (await bareId(plan, given, expected)))
}

const text = z.string().trim().min(1).max(LONGEST_INLINE)

const sourceOf = (expected: Expected) =>
  text.transform((given, context) =>
    INLINE_PREFIX.test(given) || (given.length >= SHORTEST_BARE_BASE64 && !/^https?:/i.test(given))
      ? inlineSource(given, context)
      : new Reference('content', (plan) => locateMedia(plan, given, expected)),
  )

/**
 * A URL, `base64://` or `data:`, an id from a received message, or for the owner a path in the files folder.
 * Nothing is read until the handler calls `load` or `open`.
 */
export const mediaSource = sourceOf('image')

// The same, where a bare id is unlikely to be an image's.
export const voiceSource = sourceOf('record')
export const videoSource = sourceOf('video')
export const fileSource = sourceOf('file')

/** For a parameter named `base64`, which needs no prefix. */
export const base64Source = text.transform(inlineSource)

export async function locateReceived(plan: CallPlan, id: string, expected: Expected): Promise<Received> {
  await locateResource(plan, id)
  return (await findReceived(plan, id)) ?? bareId(plan, id, expected)
}

/** The id of something received, with the message's segment for it where that is known. Never a URL or a path. */
export const receivedId = (expected: Expected) =>
  z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .transform((id) => new Reference('content', (plan) => locateReceived(plan, id, expected)))

/** A path in the files folder, which need not exist. Owner only. */
export const localPath = z
  .string()
  .max(1000)
  .transform((given) => new Reference('content', (plan) => locateFile(plan, given)))
