import { randomUUID } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { isIPv6 } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Refusal } from '../refusal.ts'
import { replaceInline } from './api/staging.ts'
import type { OneBotEntry } from './settings.ts'

type Write = (params: object) => Promise<unknown>

const HINT =
  '在 napuketto.toml 的 [accounts.onebot11.media] 里设 outboundPolicy = "compat"，并让它能连到 baibao 所在的机器'

/** For an implementation that takes no inline content: lends it for one write, as a link or else as a file. */
export async function lend(entry: OneBotEntry, params: object, write: Write): Promise<unknown> {
  const contents = new Map<string, Buffer>()
  let wasFetched = false
  const server = createServer((request, response) => {
    const bytes = contents.get(request.url ?? '')
    wasFetched ||= bytes !== undefined
    response.statusCode = bytes ? 200 : 404
    response.end(bytes)
  })
  const host = await addressFacing(entry)
  await once(server.listen(0, host), 'listening')
  const origin = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`
  try {
    return await write(
      await replaceInline(params, async (bytes) => {
        const path = `/${await nameFor(bytes)}`
        contents.set(path, bytes)
        return origin + path
      }),
    )
  } catch (error) {
    // Older releases take no links, and newer ones may be set to take only public ones. Nothing was sent.
    if (wasFetched || !mayBeAboutMedia(error)) throw error
  } finally {
    server.close().closeAllConnections()
  }
  return lendAsFiles(params, write)
}

const mayBeAboutMedia = (error: unknown): error is Refusal =>
  error instanceof Refusal && error.kind === 'onebot' && error.class !== 'offline' && error.class !== 'rate'

async function lendAsFiles(params: object, write: Write): Promise<unknown> {
  const folder = await mkdtemp(join(tmpdir(), 'baibao-'))
  try {
    return await write(
      await replaceInline(params, async (bytes) => {
        const path = join(folder, await nameFor(bytes))
        await writeFile(path, bytes)
        return path
      }),
    )
  } catch (error) {
    const isUnread = mayBeAboutMedia(error) && /文件|媒体/.test(error.message)
    throw isUnread ? new Refusal(error.kind, error.message, { hint: HINT }) : error
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** Nobody can guess it. The implementation goes by its extension. */
async function nameFor(bytes: Buffer): Promise<string> {
  const { fileTypeFromBuffer } = await import('file-type')
  return `${randomUUID()}.${(await fileTypeFromBuffer(bytes))?.ext ?? 'bin'}`
}

/** Our address on the way to the implementation. Connecting a datagram socket finds the route, and sends nothing. */
async function addressFacing({ ws_url, http_url }: OneBotEntry): Promise<string> {
  const host = new URL(ws_url ?? http_url ?? 'http://127.0.0.1').hostname.replace(/[[\]]/g, '')
  const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4')
  try {
    socket.connect(1, host)
    await once(socket, 'connect')
    return socket.address().address
  } finally {
    socket.close()
  }
}
