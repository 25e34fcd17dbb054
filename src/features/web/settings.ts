import * as z from 'zod'
import { type Config, defineSettings } from '../../core/config.ts'
import type { Problem } from '../../core/conform.ts'
import { Failure } from '../../core/failure.ts'
import type { Preset } from '../../llm/protocol.ts'
import { modelSettings, type Provider, protocolOf } from '../../llm/settings.ts'
import { httpUrl } from '../../net/settings.ts'
import type { WebProvider } from './provider.ts'
import * as definitions from './providers/index.ts'

type Able<Job extends keyof WebProvider> = WebProvider & Required<Pick<WebProvider, Job>>
export type Searcher = Able<'search'>

const PROVIDERS: WebProvider[] = Object.values(definitions)
const KEYLESS = PROVIDERS.filter(({ isKeyless }) => isKeyless)
const KEYED = PROVIDERS.filter(({ isKeyless }) => !isKeyless)
const SEARCHERS = [...KEYLESS, ...KEYED].filter((provider): provider is Searcher => 'search' in provider)
export const READERS = KEYED.filter((provider): provider is Able<'read'> => 'read' in provider)

/** The connections that web providers add to `models.providers`. One that is also a model protocol is there already. */
export const WEB_PRESETS: Preset[] = KEYED.filter(({ name }) => !protocolOf({ protocol: name })).map(
  ({ name, label, baseUrl }) => ({ name, label, protocol: name, base_url: baseUrl ? undefined : '' }),
)

function choiceOf(providers: Pick<WebProvider, 'name' | 'label' | 'isKeyless'>[]) {
  const labels = providers.map(({ name, label, isKeyless }) => [name, isKeyless ? `${label}（免密钥）` : label])
  return z.enum(providers.map(({ name }) => name)).meta({ labels: Object.fromEntries(labels) })
}

const searchProvider = choiceOf(SEARCHERS)
const keylessNames = KEYLESS.map(({ name }) => name).join(' 和 ')
const keylessAddresses = Object.fromEntries(
  KEYLESS.map(({ name, label, baseUrl }) => [name, httpUrl.default(baseUrl).describe(`${label} 的地址`)]),
)
const connection = z.string().optional().describe('models.providers 里的连接名；不填则用第一条同一家服务的连接')
const timeout = (seconds: number) => z.number().positive().max(120).default(seconds)

export const webSettings = defineSettings({
  root: {
    web_search: z
      .object({
        provider: searchProvider.default('bing_rss').describe(`搜索服务；${keylessNames} 不需要密钥`),
        connection,
        fallback: z
          .array(searchProvider)
          .optional()
          .describe(`失败时依次改用的服务；不填则 ${keylessNames} 互为后备，其他服务没有后备`),
        max_results: z.int().min(1).max(20).default(5).describe('每次最多返回几条').meta({ chat: true }),
        timeout_seconds: timeout(15).describe('每个搜索服务最多等多久').meta({ chat: true }),
        base_urls: z.object(keylessAddresses).prefault({}).describe('免密钥服务的地址；其他服务的地址写在各自的连接里'),
      })
      .nullable()
      .prefault({})
      .describe('搜索网页；写 null 则去掉搜索工具'),
    web_read: z
      .object({
        provider: choiceOf([{ name: 'local', label: '本机直接读取' }, ...READERS])
          .default('local')
          .describe('读取方式；local 由本机直接读取'),
        connection,
        timeout_seconds: timeout(20).describe('读一个网页最多等多久').meta({ chat: true }),
        keep_hours: z.number().positive().max(720).default(24).describe('读过的网页保留多少小时，供翻页'),
        browser_path: z.string().optional().describe('website 工具用的 Chrome、Edge 或 Chromium；不填则自动查找'),
        browser_sandbox: z.boolean().default(true).describe('启用浏览器自己的沙箱；以 root 运行时浏览器不支持'),
      })
      .nullable()
      .prefault({})
      .describe('读取网页；写 null 则去掉所有读网页的工具'),
  },
  check: checkConnections,
})

type Sections = {
  [Key in keyof NonNullable<typeof webSettings.root>]: NonNullable<z.output<NonNullable<typeof webSettings.root>[Key]>>
}

export function sectionOf<Key extends keyof Sections>(config: Config, key: Key): Sections[Key] {
  const section = config.read(webSettings)[key]
  if (!section) throw new Failure('unsupported', `配置里的 ${key} 是 null，这项功能已关闭`)
  return section as Sections[Key]
}

/** The providers to try, in order. Queries go to a public engine only if the operator chose one. */
export function searchOrder({ provider, fallback }: Sections['web_search']): Searcher[] {
  const keyless = KEYLESS.map(({ name }) => name)
  const names = new Set([provider, ...(fallback ?? (keyless.includes(provider) ? keyless : []))])
  return [...names].flatMap((wanted) => SEARCHERS.filter(({ name }) => name === wanted))
}

/** The connection that serves a provider: the named one, else the first of its own, else one that it may borrow. */
export function connectionFor(config: Config, provider: WebProvider, name?: string): Provider | undefined {
  const offered = Object.entries(config.read(modelSettings).models.providers)
    .filter(([key]) => name === undefined || key === name)
    .map(([, connection]) => connection)
  return (
    offered.find(({ protocol, base_url }) => protocol === provider.name && (base_url ?? provider.baseUrl)) ??
    offered.find((connection) => provider.borrows?.(connection, name !== undefined))
  )
}

function checkConnections(config: Config): Problem[] {
  const { web_search, web_read } = config.read(webSettings)
  const check = (path: PropertyKey[], wanted: string, name?: string) => {
    const provider = KEYED.find((each) => each.name === wanted)
    if (!provider) return name === undefined ? [] : [{ path, message: `${wanted} 不需要连接，请去掉 connection` }]
    if (connectionFor(config, provider, name)) return []
    const needed = `protocol 为 ${wanted}${provider.baseUrl ? '' : ' 且写了 base_url'} 的连接`
    const message =
      name === undefined ? `models.providers 里需要一条 ${needed}` : `${name} 不是 models.providers 里 ${needed}`
    return [{ path, message }]
  }
  const chosen = Object.entries({ web_search, web_read }).flatMap(([key, section]) =>
    section ? check([key, 'connection'], section.provider, section.connection) : [],
  )
  const fallbacks = (web_search?.fallback ?? []).flatMap((provider, index) =>
    provider === web_search?.provider ? [] : check(['web_search', 'fallback', index], provider),
  )
  return [...chosen, ...fallbacks]
}
