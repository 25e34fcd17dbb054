import PQueue from 'p-queue'
import type { Browser, BrowserContext, CDPSession, Page } from 'playwright-core'
import { configuration } from '../../core/config.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { listen } from '../../core/server.ts'
import { MEGABYTE } from '../../core/size.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { unlessAborted } from '../../net/abort.ts'
import { authorityOf, endpointOf } from '../../net/address.ts'
import { BROWSER_USER_AGENT, networkFailure } from '../../net/client.ts'
import { addressGuard } from '../../net/guard.ts'
import { GuardedProxy, PROXY_FAILURE_HEADER } from '../../net/guarded-proxy.ts'
import { canSandboxBrowser, findBrowser, HOW_TO_GET_A_BROWSER } from './browser-path.ts'
import { limitReplies } from './page-size.ts'
import { expectPage, LARGEST_PAGE_BYTES } from './read.ts'
import { sectionOf } from './settings.ts'

export interface RenderOptions {
  /** `html` is the document as it stands; `text` is what a visitor sees. */
  form: 'html' | 'text'
  /** A CSS selector to wait for. */
  selector?: string
  /** How long to let scripts run. Without it or a selector, until the network is quiet. */
  waitMs?: number
  signal?: AbortSignal
}

export interface Rendered {
  url: string
  title: string
  content: string
}

const MOST_WAITING = 4
const TRAFFIC_PER_PAGE = 32 * MEGABYTE
/** The browser reads ahead of `limitReplies`, so the proxy may be the first to notice one reply that is too large. */
const TOO_MUCH_TRAFFIC = `网页太大：每个回复最多 ${LARGEST_PAGE_BYTES / MEGABYTE} MB，整页的流量最多 ${TRAFFIC_PER_PAGE / MEGABYTE} MB`
const QUIET_WITHIN_MS = 3 * SECOND

/** The page's proxy is the only way out: the browser resolves no name and sends no UDP of its own. */
const LAUNCH_ARGUMENTS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-server=http://nowhere.invalid:1',
  '--proxy-bypass-list=<-loopback>',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  '--disable-gpu',
  '--blink-settings=imagesEnabled=false',
  '--js-flags=--max-old-space-size=512',
]

/** An installed browser, started on demand. It shows one page at a time, each with a fresh profile. */
export class PageRenderer {
  readonly #scope: Scope
  #running: { launchedWith: string; browser: Browser } | undefined
  readonly #queue = new PQueue({ concurrency: 1 })
  #idleTimer: NodeJS.Timeout | undefined
  readonly #closing = new AbortController()

  constructor(scope: Scope, idleMs = MINUTE) {
    this.#scope = scope
    this.#queue.on('idle', () => {
      this.#idleTimer = setTimeout(() => this.#stop(), idleMs).unref()
    })
    scope.onClose(async () => {
      this.#closing.abort(new Failure('service', 'baibao 正在退出'))
      await this.#queue.onIdle()
      await this.#stop()
    })
  }

  get isRunning(): boolean {
    return this.#running !== undefined
  }

  async render(url: URL, options: RenderOptions): Promise<Rendered> {
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])])
    const checking = this.#scope.use(addressGuard).check(endpointOf(url), url.protocol === 'https:')
    await unlessAborted(
      checking.catch((error) => Promise.reject(networkFailure(error, url.host))),
      signal,
    )
    if (this.#queue.size >= MOST_WAITING)
      throw new Failure('limit', '等浏览器的网页太多了', { hint: '稍后再试，或改用 web_read' })

    clearTimeout(this.#idleTimer)
    const turn = this.#queue.add(() => this.#renderNow(url, options, signal))
    return unlessAborted(turn, signal)
  }

  get #settings() {
    return sectionOf(this.#scope.use(configuration), 'web_read')
  }

  async #renderNow(url: URL, options: RenderOptions, signal: AbortSignal): Promise<Rendered> {
    signal.throwIfAborted()
    const browser = await this.#browser()
    const failures = new Map<string, Failure>()
    const givingUp = new AbortController()
    const proxy = new GuardedProxy(this.#scope.use(addressGuard), {
      maxBytes: TRAFFIC_PER_PAGE,
      onFailure(failure, endpoint) {
        if (failure.kind === 'limit') givingUp.abort(new Failure('limit', TOO_MUCH_TRAFFIC))
        else failures.set(authorityOf(endpoint), failure)
      },
    })
    const allowedMs = this.#settings.timeout_seconds * SECOND + (options.waitMs ?? 0)
    const missing = options.selector ? `，或没有出现 ${options.selector}` : ''
    const late = new Failure('timeout', `${url.host} 在 ${allowedMs / SECOND} 秒内没有加载完${missing}`)
    const timer = setTimeout(() => givingUp.abort(late), allowedMs)
    let context: BrowserContext | undefined
    let limits: CDPSession | undefined
    let shown = url.href
    try {
      const port = await listen(proxy.server, '127.0.0.1', 0, 'web_read')
      limits = await limitReplies(browser, (failure) => givingUp.abort(failure))
      context = await browser.newContext({
        proxy: { server: `http://127.0.0.1:${port}`, bypass: '<-loopback>' },
        userAgent: BROWSER_USER_AGENT,
        locale: 'zh-CN',
        acceptDownloads: false,
        serviceWorkers: 'block',
      })
      context.setDefaultTimeout(0)
      const page = await context.newPage()
      page.on('popup', (popup) => popup.close().catch(() => {}))
      page.on('request', (request) => {
        if (request.isNavigationRequest() && request.frame() === page.mainFrame()) shown = request.url()
      })
      return await unlessAborted(show(page, url, options), AbortSignal.any([signal, givingUp.signal]))
    } catch (error) {
      signal.throwIfAborted()
      throw failures.get(authorityOf(endpointOf(new URL(shown)))) ?? browserFailure(error)
    } finally {
      clearTimeout(timer)
      await Promise.allSettled([context?.close(), proxy.close()])
      await limits?.detach().catch(() => {})
    }
  }

  async #browser(): Promise<Browser> {
    const { browser_path, browser_sandbox } = this.#settings
    const launchedWith = `${browser_path} ${browser_sandbox}`
    if (this.#running?.launchedWith === launchedWith && this.#running.browser.isConnected())
      return this.#running.browser
    await this.#stop()
    const executablePath = findBrowser(browser_path)
    if (!executablePath)
      throw new Failure('unsupported', '本机没有找到浏览器', { hint: `改用 web_read，或${HOW_TO_GET_A_BROWSER}` })
    const { chromium } = await import('playwright-core')
    const browser = await chromium
      .launch({
        executablePath,
        args: LAUNCH_ARGUMENTS,
        chromiumSandbox: browser_sandbox && canSandboxBrowser(),
        env: withoutSecrets(process.env),
        timeout: 30 * SECOND,
        handleSIGHUP: false,
        handleSIGINT: false,
        handleSIGTERM: false,
      })
      .catch((cause) => {
        const hint = /sandbox/i.test(messageOf(cause).replaceAll('--no-sandbox', ''))
          ? '这个系统不让浏览器启用沙箱；baibao 本身在容器里时，可以把 web_read.browser_sandbox 设为 false'
          : HOW_TO_GET_A_BROWSER
        throw new Failure('unsupported', '浏览器没能启动', { hint, cause })
      })
    this.#running = { launchedWith, browser }
    return browser
  }

  async #stop(): Promise<void> {
    const running = this.#running
    this.#running = undefined
    await running?.browser.close().catch(() => {})
  }
}

async function show(page: Page, url: URL, { form, selector, waitMs }: RenderOptions): Promise<Rendered> {
  // A page may answer with an error and a script that earns the real one, so only the last reply counts.
  let last = { url: url.href, status: 200, isFromProxy: false }
  page.on('response', (response) => {
    if (!response.request().isNavigationRequest() || response.frame() !== page.mainFrame()) return
    last = { url: response.url(), status: response.status(), isFromProxy: PROXY_FAILURE_HEADER in response.headers() }
  })
  await page.goto(url.href, { waitUntil: 'domcontentloaded' })
  if (last.isFromProxy) expectPage(last)
  if (selector) await page.locator(`css=${selector}`).first().waitFor({ state: 'attached' })
  if (waitMs !== undefined) await page.waitForTimeout(waitMs)
  else if (!selector) await page.waitForLoadState('networkidle', { timeout: QUIET_WITHIN_MS }).catch(() => {})

  expectPage(last)
  if (!/^https?:/.test(page.url())) throw new Failure('service', '网页跳转到了打不开的地址')
  const source = form === 'html' ? 'document.documentElement.outerHTML' : 'document.body?.innerText ?? ""'
  // Cut inside the browser, so that a script cannot make this process hold a gigabyte.
  const cut = (text: string, length: number) => page.evaluate(`\`\${${text}}\`.slice(0, ${length})`).then(String)
  return {
    url: page.url(),
    title: await cut('document.title', 200),
    content: await cut(source, LARGEST_PAGE_BYTES / 4),
  }
}

function browserFailure(cause: unknown): Failure {
  if (cause instanceof Failure) return cause
  const [summary = ''] = messageOf(cause).split('\n')
  if (/selector/i.test(summary)) return new Failure('param', 'selector 不是有效的 CSS 选择器', { cause })
  if (/download/i.test(summary))
    return new Failure('unsupported', '这个网址是文件，不是网页', { hint: '改用 web_read' })
  return new Failure('service', `浏览器打不开这个网页：${/net::\w+/.exec(summary)?.[0] ?? summary.slice(0, 200)}`, {
    cause,
  })
}

function withoutSecrets(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/key|token|secret|password|proxy/i.test(name)))
}

export const pageRenderer = sharedService('page renderer', (scope) => new PageRenderer(scope))
