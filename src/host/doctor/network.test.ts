import { expect, test, vi } from 'vitest'
import { SERVICE_REPLIES } from '../../../test/support/service-replies.ts'
import { answer, webApp } from '../../../test/support/web.ts'
import { checkLookups } from '../../features/lookups/doctor.ts'
import { checkWeb } from '../../features/web/doctor.ts'
import { sockets } from '../../net/sockets.ts'
import { checkNetwork } from './network.ts'

const dns = ({ query }) => ({ Status: 0, Answer: query.type === 'A' ? [{ type: 1, TTL: 60, data: '11.0.0.1' }] : [] })

async function examine(address, { routes = {}, fake = [], online = true } = {}) {
  const app = await webApp(routes, (url) => ({
    network: { fake_ip_networks: fake, public_dns_url: `${url}/resolve` },
    models: { providers: { reader: { protocol: 'tavily', base_url: url } } },
    web_search: { provider: 'tavily' },
    web_read: { provider: 'tavily' },
  }))
  app.internet.names['example.com'] = [address]
  const resolve = vi.spyOn(app.root.use(sockets), 'resolve')
  const checks = [checkNetwork, checkWeb, checkLookups].map((check) => check({ ...app, online }))
  return { ...app, resolve, findings: (await Promise.all(checks)).flat() }
}

test('without --online it looks up no name and contacts nothing', async () => {
  const { findings, internet, resolve } = await examine('11.0.0.1', { online: false })
  expect(findings[0]).toMatchObject({ status: 'note', detail: expect.stringContaining('--online') })
  expect([resolve.mock.calls, internet.dialled]).toEqual([[], []])
})

test('detects fake-ip and prints the setting, with AliDNS if the configured service is out of reach', async () => {
  const [reachable] = (await examine('198.18.0.5', { routes: { '/resolve': dns } })).findings
  expect(reachable).toMatchObject({
    status: 'fail',
    detail: expect.stringMatching(/fake_ip_networks: \[198.18.0.0\/15\]\n.*\/\/127/),
  })
  const [blocked] = (await examine('198.18.0.5')).findings
  expect(blocked.detail).toContain('public_dns_url: https://dns.alidns.com/resolve')
  const [configured] = (await examine('198.18.0.5', { routes: { '/resolve': dns }, fake: ['198.18.0.1/16'] })).findings
  expect(configured.status).toBe('pass')
})

test('--online probes every service, and takes no empty answer for health', async () => {
  const routes = {
    ...SERVICE_REPLIES,
    '/search': { results: [] },
    '/extract': { results: [{ raw_content: '正文' }] },
    '/hitokoto/': answer('', 503),
  }
  const { findings, asked } = await examine('11.0.0.1', { routes, online: true })
  expect(findings.filter(({ status }) => status === 'fail').map(({ subject }) => subject)).toEqual([
    'web_search tavily',
    'get_hitokoto',
  ])
  expect(Object.keys(routes).filter((path) => asked(path).length === 0)).toEqual([
    '/bilibili/x/web-interface/wbi/view',
    '/bilibili/x/web-interface/view/conclusion/get',
  ])
})
