import { Failure } from '../../core/failure.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { groupChat, privateChat } from '../../qq/chat.ts'
import { plainAction } from '../../qq/onebot/actions.ts'
import type { Posting } from '../../qq/onebot/raw.ts'
import { type Segment, textSegment } from '../../qq/segments.ts'
import { asText, type Fields } from '../../qq/values.ts'
import { valuesAt, type WireValue } from './protobuf.ts'

export const PACKET_ACTION = /packet$|^send_pb/

// Field numbers of QQ's own message: 1 is the head, 2 the content head and 3.1.2 the elements.
const OTHER_ELEMENTS = { 4: 'image', 8: 'image', 6: 'mface', 12: 'xml', 19: 'video', 51: 'json' }

export const textAt = (bytes: WireValue, ...path: number[]) => valuesAt(bytes, ...path)[0]?.toString()
export const numberAt = (bytes: WireValue, ...path: number[]) =>
  Number(valuesAt(bytes, ...path).find((value) => typeof value === 'bigint')) || undefined

/** Of a message that is received or to be sent. Only words and faces keep their content. */
export function segmentsIn(message: Buffer): Segment[] {
  return valuesAt(message, 3, 1, 2).flatMap((element): Segment[] => {
    const text = textAt(element, 1, 1)
    const face = numberAt(element, 2, 1)
    if (text !== undefined) return [textSegment(text)]
    if (face !== undefined) return [{ type: 'face', data: { id: face } }]
    return Object.entries(OTHER_ELEMENTS).flatMap(([number, type]) =>
      valuesAt(element, Number(number)).map(() => ({ type, data: {} }) as Segment),
    )
  })
}

/** The message that a packet would send, if it sends one. A secret cannot be masked in its bytes, so it is refused. */
export function postingOf(command: string, body: Buffer): Posting | undefined {
  const text = body.toString()
  if (maskSecrets(text) !== text) throw new Failure('denied', '包体里有配置中的密钥，没有发出')
  if (command !== 'MessageSvc.PbSendMsg') return undefined
  const [groupId, userId] = [numberAt(body, 1, 2, 1), numberAt(body, 1, 1, 1)]
  if (groupId) return { chat: groupChat(groupId), shown: segmentsIn(body) }
  // It may name its receiver only by QQ's inner id. It is then paced, but belongs to no history.
  return { chat: privateChat(userId ?? 0), shown: userId ? segmentsIn(body) : undefined }
}

/** The same, for a raw action that carries a packet. */
export function postingInAction(action: string, { cmd, command, data, hex }: Fields): Posting | undefined {
  if (!PACKET_ACTION.test(plainAction(action))) return undefined
  return postingOf(asText(cmd ?? command), Buffer.from(asText(data ?? hex), 'hex'))
}
