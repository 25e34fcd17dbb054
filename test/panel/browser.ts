import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { afterAll, expect, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { panelAccess } from '../../src/doors/panel/access.ts'
import { findBrowser } from '../../src/features/web/browser-path.ts'
import { installed } from '../support/media.ts'
import { testPanel } from './support.ts'

const executablePath = findBrowser()
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

const LAUNCH_ARGUMENTS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--disable-gpu',
  // The address bar's pop-ups cost a second for each window. This replaces Playwright's list, of which we need the last.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding',
]

export const hasBrowser = installed(executablePath !== undefined, 'Chrome, Edge or Chromium')

/** One browser for a test file. The function returned opens a page in it; the test fails on any error there. */
export function sharedBrowser() {
  let launching
  afterAll(async () => (await launching)?.close())
  return async (address, options = {}) => {
    launching ??= chromium.launch({ executablePath, args: LAUNCH_ARGUMENTS })
    const viewport = { width: 1440, height: 900 }
    const context = await (await launching).newContext({
      viewport,
      locale: 'zh-CN',
      reducedMotion: 'reduce',
      ...options,
    })
    const page = await context.newPage()
    const errors = []
    page.on('pageerror', (error) => errors.push(error.message))
    // A refused request is logged too, and is the page's to handle. A breach of the content security policy is not.
    page.on(
      'console',
      (line) => line.type() === 'error' && !line.text().startsWith('Failed to load') && errors.push(line.text()),
    )
    onTestFinished(async () => {
      await context.close()
      expect(errors).toEqual([])
    })
    await page.goto(address)
    return page
  }
}

export const loginLink = ({ root, url }) => root.use(panelAccess).loginLink(url)

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click()

export const sees = (within, text) => within.getByText(text).first().waitFor()

/** Opens a page from the menu, even a folded one, and waits until it has all that it asked for. */
export async function visit(page, label) {
  await page.locator('nav a').getByText(label, { exact: true }).dispatchEvent('click')
  await page.getByRole('heading', { level: 1, name: label }).waitFor()
  await expect.poll(() => page.getByLabel('加载中').count()).toBe(0)
}

/** A change of theme reaches the page with the next frame, and fades through colours that it never rests on. */
const END_TRANSITIONS = `(async () => {
  const running = () => document.getAnimations().filter((animation) => animation instanceof CSSTransition)
  await new Promise(requestAnimationFrame)
  while (running().length > 0) for (const transition of running()) transition.finish()
})()`

/** What axe finds serious or critical. */
export async function seriousFaults(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(AXE)
  await page.evaluate(END_TRANSITIONS)
  const { violations } = await page.evaluate(`axe.run({ resultTypes: ['violations'], preload: false })`)
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
    )
}

export const PHONE = { width: 360, height: 780 }

/** Checks the page on a desktop and a phone, light and dark. `SCREENSHOTS=<folder>` keeps a picture of each. */
export async function looksRight(page, name) {
  const desktop = page.viewportSize()
  for (const [size, colorScheme] of [
    [PHONE, 'light'],
    [PHONE, 'dark'],
    [desktop, 'dark'],
    [desktop, 'light'],
  ]) {
    await page.setViewportSize(size)
    await page.emulateMedia({ colorScheme })
    await expect.poll(() => page.evaluate('document.documentElement.scrollWidth'), { message: name }).toBe(size.width)
    if (process.env.SCREENSHOTS)
      await page.screenshot({
        path: join(process.env.SCREENSHOTS, `${name}-${size.width}-${colorScheme}.png`),
        animations: 'disabled',
        fullPage: (await page.getByRole('dialog').count()) === 0,
      })
  }
  expect.soft(await seriousFaults(page), name).toEqual([])
}

/** The function returned starts a host and opens one page of its panel. */
export const panelOpener = (open) => async (label, options?) => {
  const host = await testPanel(options)
  const page = await open(loginLink(host))
  await visit(page, label)
  return { ...host, page, config: () => parse(host.configText()) }
}

export async function choose(page, field, option) {
  await page.getByRole('combobox', { name: field }).click()
  await page.getByRole('option', { name: option }).click()
}
