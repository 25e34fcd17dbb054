import type { QQ } from '../../qq.ts'
import { asFields, asText } from '../../values.ts'

/** Sends a protobuf packet with the account's full rights, and returns the body of the answer. */
export async function sendPacket(qq: QQ, command: string, body: Uint8Array, wantsReply = true): Promise<Buffer> {
  const action = (await qq.dialect()).pick('send_packet', 'send_pb', '.send_packet')
  const hex = Buffer.from(body).toString('hex')
  const params = {
    send_packet: { cmd: command, data: hex, rsp: wantsReply },
    send_pb: { cmd: command, hex },
    '.send_packet': { command, data: hex },
  }[action]
  const reply = await qq.write(action, params)
  return Buffer.from(asText(asFields(reply).hex ?? asFields(reply).result ?? reply), 'hex')
}
