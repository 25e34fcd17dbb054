import { hostname } from 'node:os'
import { Failure } from '../../core/failure.ts'
import { findHome } from '../../core/home.ts'
import { LINK_MINUTES } from '../../doors/panel/access.ts'
import { findHost } from '../../host/find.ts'

export async function login(options: { home?: string }): Promise<number> {
  const home = findHome(options.home)
  const host = await findHost(home)
  if (!host) {
    throw new Failure('connect', `${home} 没有正在运行的 baibao start`, { hint: '先启动它，或用 --home 指明它的目录' })
  }
  const link = await host.ask<string>('login', {})
  console.log(`在浏览器里打开（只能用一次，${LINK_MINUTES} 分钟内有效）：\n  ${link}`)

  const { hostname: address, port } = new URL(link)
  if (['127.0.0.1', 'localhost', '[::1]'].includes(address)) {
    // The address that this SSH session connected to is likelier to be reachable than the host name.
    const server = process.env.SSH_CONNECTION?.split(' ')[2] ?? hostname()
    const user = process.env.USER ?? process.env.USERNAME ?? 'root'
    console.log('\nbaibao 在服务器上时，先在自己的电脑上运行这一行，再打开上面的链接：')
    console.log(`  ssh -L ${port}:${address}:${port} ${user}@${server}`)
  }
  return 0
}
