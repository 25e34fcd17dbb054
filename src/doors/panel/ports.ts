import { createServer } from 'node:http'
import type { Config } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { closeServer, listen, splitAddress } from '../../core/server.ts'
import { configuredConnections } from '../../qq/protocols.ts'
import { panelSettings } from './settings.ts'

const listenersOf = (config: Config) => configuredConnections(config).flatMap(({ listensAt }) => listensAt ?? [])

/** Refuses settings under which something could not listen. Only what is new is tried, since we hold the rest. */
export async function requireFreePorts(before: Config, after: Config, panelPort: number): Promise<void> {
  const wanted = listenersOf(after)
  const held = listenersOf(before)
  const count = (addresses: string[], address: string) => addresses.filter((each) => each === address).length
  const shared = wanted.find((address) => count(wanted, address) > Math.max(1, count(held, address)))
  if (shared) throw new Failure('config', `已经有一条连接在 ${shared} 上监听`, { hint: '每个账号要用自己的端口' })

  const heldPorts = held.map((address) => splitAddress(address)[1])
  for (const [host, port] of wanted.filter((address) => !held.includes(address)).map(splitAddress))
    await tryListening(host, heldPorts.includes(port) ? 0 : port, '这条连接的 listen')

  const [old, { host, port }] = [before.read(panelSettings).panel, after.read(panelSettings).panel]
  if (host !== old.host || port !== old.port)
    await tryListening(host, port === panelPort ? 0 : port, 'panel 的 host 或 port')
}

/** With port 0, only the host is tried. */
async function tryListening(host: string, port: number, setting: string): Promise<void> {
  const server = createServer()
  try {
    await listen(server, host, port, setting)
  } catch (cause) {
    if (!(cause instanceof Failure)) throw cause
    throw new Failure('config', cause.message, { hint: `${setting} 换一个再保存`, cause })
  }
  await closeServer(server)
}
