import { configuration } from '../../core/config.ts'
import type { Scope } from '../../core/scope.ts'
import { type Check, type Finding, probeService } from '../../runtime/finding.ts'
import { canSandboxBrowser, findBrowser, HOW_TO_GET_A_BROWSER } from './browser-path.ts'
import { readPage } from './read.ts'
import { webSearch } from './search/search.ts'
import { searchOrder, webSettings } from './settings.ts'

export const checkWeb: Check = async ({ root, online }) => [
  ...checkBrowser(root),
  ...(online ? await probeProviders(root) : []),
]

function checkBrowser(root: Scope): Finding[] {
  const settings = root.use(configuration).read(webSettings).web_read
  if (!settings) return []
  const subject = '浏览器'
  const path = findBrowser(settings.browser_path)
  if (!path) {
    return [
      {
        status: settings.browser_path ? 'fail' : 'note',
        subject,
        detail: `没有找到，website 工具用不了。${HOW_TO_GET_A_BROWSER}`,
      },
    ]
  }
  if (canSandboxBrowser()) return [{ status: 'pass', subject, detail: path }]
  return [{ status: 'note', subject, detail: `${path}；以 root 运行时浏览器没有沙箱，建议改用普通用户运行 baibao` }]
}

function probeProviders(root: Scope): Promise<Finding[]> {
  const { web_search, web_read } = root.use(configuration).read(webSettings)
  const probes = (web_search ? searchOrder(web_search) : []).map((provider) =>
    probeService(`web_search ${provider.name}`, () => root.use(webSearch).searchWith(provider, '长城 历史')),
  )
  if (web_read)
    probes.push(probeService(`web_read ${web_read.provider}`, () => readPage(root, new URL('https://example.com/'))))
  return Promise.all(probes)
}
