import { Failure } from '../../core/failure.ts'
import { maskStrings } from '../../core/secrets.ts'
import type { Letter } from '../outbox/outbox.ts'
import type { QQ } from '../qq.ts'
import { toSegments } from '../segments.ts'
import { asFields, asNumber, asText, type Fields } from '../values.ts'
import { moderates, postsTo } from './actions.ts'
import { OneBotBackend } from './backend.ts'
import type { OneBot } from './calls.ts'

// For the tools that are OneBot's own, and go round the typed operations.

/** A message that an action puts in a chat, and what the chat's history should hold for it. */
export type Posting = Pick<Letter<unknown>, 'chat' | 'shown'>

function postingIn(action: string, params: Fields): Posting | undefined {
  const [chat, message] = [postsTo(action, params), params.message ?? params.messages]
  return chat && { chat, shown: message === undefined ? undefined : toSegments(message) }
}

async function oneBotOf({ account, cancellation }: QQ): Promise<OneBot> {
  const backend = await account.backend()
  if (backend instanceof OneBotBackend) return backend.actions(cancellation)
  throw new Failure('unsupported', '这个账号不是通过 OneBot 连接的')
}

/** Any action, taken for a write. It is masked, paced and counted as the operation with the same effect is. */
export async function callAction(qq: QQ, action: string, params: Fields, posting = postingIn(action, params)) {
  const bot = await oneBotOf(qq)
  if (moderates(action)) await qq.account.outbox.moderation.turnOf(qq.origin)
  if (!posting) return bot.write(action, maskStrings(params))
  let reply: unknown
  await qq.post({
    ...posting,
    content: params,
    isLengthy: action.startsWith('upload_'),
    async prepare(masked) {
      const write = await bot.prepareWrite(action, masked)
      return async () => {
        reply = await write()
        return asNumber(asFields(reply).message_id)
      }
    },
  })
  return reply
}

/** Sends a protobuf packet with the account's full rights, and returns the body of the answer. */
export async function sendPacket(qq: QQ, command: string, body: Uint8Array, wantsReply = true, posting?: Posting) {
  const bot = await oneBotOf(qq)
  const action = (await bot.dialect()).pick('send_packet', 'send_pb', '.send_packet')
  const hex = Buffer.from(body).toString('hex')
  const params = {
    send_packet: { cmd: command, data: hex, rsp: wantsReply },
    send_pb: { cmd: command, hex },
    '.send_packet': { command, data: hex },
  }[action]
  const reply = await callAction(qq, action, params, posting)
  return Buffer.from(asText(asFields(reply).hex ?? asFields(reply).result ?? reply), 'hex')
}
