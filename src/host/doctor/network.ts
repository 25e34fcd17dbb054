import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { SECOND } from '../../core/time.ts'
import { unlessAborted } from '../../net/abort.ts'
import { isInNetworks, isPublicAddress, USUAL_FAKE_IP_NETWORKS } from '../../net/address.ts'
import { proxyFor } from '../../net/dial.ts'
import { publicDns } from '../../net/public-dns.ts'
import { ALIDNS_URL, GOOGLE_DNS_URL, networkSettings } from '../../net/settings.ts'
import { sockets } from '../../net/sockets.ts'
import { attempt, type Check, type Finding } from '../../runtime/finding.ts'

/** A name that no proxy exempts from fake-ip. */
const PROBE_HOST = 'example.com'

export const checkNetwork: Check = async ({ root, online }) => [
  ...(online ? [await checkResolver(root)] : []),
  ...(await checkProxy()),
  ...(online
    ? []
    : [{ status: 'note', subject: '外部服务和域名解析', detail: '没有联系；加 --online 可以逐个试一次' } as const]),
]

/** Fake-ip breaks every web tool, and only the answer for an outside name shows it. */
async function checkResolver(root: Scope): Promise<Finding> {
  const subject = '域名解析'
  const { fake_ip_networks, public_dns_url } = root.use(configuration).read(networkSettings).network
  const resolving = unlessAborted(root.use(sockets).resolve(PROBE_HOST), AbortSignal.timeout(5 * SECOND))
  const answers = await resolving.catch(() => undefined)
  if (!answers)
    return { status: 'note', subject, detail: `本机解析不了 ${PROBE_HOST}；没有外网或代理时，网页工具用不了` }
  const reserved = answers.filter((address) => !isPublicAddress(address))
  if (reserved.length === 0) return { status: 'pass', subject, detail: `解析了 ${PROBE_HOST}：正常，没有使用 fake-ip` }

  const unlisted = reserved.filter((address) => !isInNetworks(address, fake_ip_networks))
  const missing = USUAL_FAKE_IP_NETWORKS.filter((network) =>
    unlisted.some((address) => isInNetworks(address, [network])),
  )
  if (unlisted.length > 0 && missing.length === 0) {
    const detail = `${PROBE_HOST} 解析到了保留地址 ${unlisted[0]}，网页工具会拒绝它；如果这是代理的 fake-ip 网段，把它写进 network.fake_ip_networks`
    return { status: 'note', subject, detail }
  }
  return attempt(subject, async () => {
    const works = (url: string) =>
      root
        .use(publicDns)
        .resolve(PROBE_HOST, url)
        .then(
          (real) => real.every(isPublicAddress),
          () => false,
        )
    const isReachable = await works(public_dns_url)
    if (isReachable && missing.length === 0) return '代理软件开着 fake-ip 模式，公共 DNS 核验正常'
    const causes = [missing.length > 0 && '配置里没有写它的网段', !isReachable && `${public_dns_url} 查不到真实地址`]
    const otherDns = public_dns_url === ALIDNS_URL ? GOOGLE_DNS_URL : ALIDNS_URL
    const setting = [
      'network:',
      `  fake_ip_networks: [${[...fake_ip_networks, ...missing].join(', ')}]`,
      `  public_dns_url: ${isReachable ? public_dns_url : otherDns}`,
    ]
    throw new Failure('config', `代理软件开着 fake-ip 模式，但${causes.filter(Boolean).join('，而且 ')}`, {
      hint: `在 config.yaml 里写上\n${setting.join('\n')}`,
    })
  })
}

async function checkProxy(): Promise<Finding[]> {
  const finding = await attempt('代理', () => {
    const proxy = proxyFor({ host: PROBE_HOST, port: 443 }, true)
    return proxy ? `按环境变量经由 ${proxy.protocol}//${proxy.host} 联网` : ''
  })
  return finding.detail ? [finding] : []
}
