import { expect, test } from 'vitest'
import { baibao, environmentFor } from '../../../test/support/cli.ts'
import { socksProxy } from '../../../test/support/internet.ts'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { testSimulator } from '../../../test/support/simulator.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'

test('the built program reads a page through a proxy, and a later run reads on without it', async () => {
  const site = await loopbackServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(`<p>${'这是正文。'.repeat(1000)}</p>`),
  )
  const proxy = await socksProxy(site)
  const home = temporaryFolder({ 'config.yaml': 'network: { allow_hosts: [site.test] }' })
  const env = { ...environmentFor(await testSimulator()), ALL_PROXY: `socks5://127.0.0.1:${proxy.port}` }
  const read = async (args) =>
    JSON.parse((await baibao(['call', 'web_read', '--json', JSON.stringify(args)], { home, env })).stdout)

  const url = 'http://site.test/'
  expect(await read({ url })).toMatchObject({ ok: true, result: { url, next_offset: 4000 } })
  expect((await read({ url, offset: 4000 })).result).toEqual({
    url,
    title: '',
    text: '这是正文。'.repeat(200),
    next_offset: null,
  })
  expect(proxy.targets).toHaveLength(1)
})
