import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { chromium } from 'playwright-core'
import { activity } from '../../src/activity/activity.ts'
import { auditTables, auditWriter } from '../../src/audit/audit-log.ts'
import { Scope } from '../../src/core/scope.ts'
import { DAY, dayInZone } from '../../src/core/time.ts'
import { panelAccess } from '../../src/doors/panel/access.ts'
import { findBrowser } from '../../src/features/web/browser-path.ts'
import { scanCatalog } from '../../src/host/catalog/scan.ts'
import { startHost } from '../../src/host/host.ts'
import { median, timeEach } from '../support/measure.ts'
import { fillGraph, fillMemories, fillReminders, fillRules, fillSkills, fillTasks } from '../support/records.ts'

const ROWS = 1_000_000
const DAYS = 89
const TOKEN = 'the-benchmark-panel-token'

/** Half of the calls are one tool's and the other half one person's, which no single index can tell apart. */
function fillAudit(account) {
  const db = account.use(auditTables)
  account.use(activity)
  db.transaction(() => {
    db.run(
      `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${ROWS})
       INSERT INTO audit SELECT NULL, ${Date.now() - DAYS * DAY} + i * ${Math.floor((DAYS * DAY) / ROWS)}, 10001, 'chat',
         iif(i % 2, 20000, 20001 + i / 2 % 1000), 'group:' || (300000 + i % 51), iif(i % 2, 'tool_' || (i % 299), 'say'),
         iif(i % 7, 'read', 'write'), '{"text":"今天天气怎么样，顺便查一下明天的"}', iif(i % 97, 'ok', 'denied'), NULL, 1.5, NULL, NULL, NULL FROM n`,
    )
    for (const [dimension, subject] of [
      ['user', 'caller'],
      ['group', 'substr(chat, 7)'],
    ]) {
      db.run(
        `INSERT INTO activity SELECT '${dimension}', date(time / 1000, 'unixepoch', '+8 hours'), CAST(${subject} AS INTEGER),
           count(*), count(*), sum(outcome != 'ok') FROM audit GROUP BY 2, 3`,
      )
    }
  })
}

const REQUESTS = {
  '1,000,000 audit rows, newest page': ['/audit'],
  '1,000,000 audit rows, slowest single filter': [
    ...['tool=say', 'tool=none', 'person=20500', 'chat=group:300007', 'only=failed', 'only=changes'],
    `day=${dayInZone(Date.now() - 80 * DAY, 'Asia/Shanghai')}`,
  ].map((filter) => `/audit?${filter}`),
  '1,000,000 audit rows, slowest request with several filters': [
    ...['tool=say&person=20000', 'tool=say&person=20000&only=changes', 'person=20500&chat=group:300007&only=failed'],
  ].map((filter) => `/audit?${filter}`),
  'Overview of 90 days, slowest chart': [
    '/overview/days?days=90',
    ...['group', 'user'].map((by) => `/overview/leaders?days=90&by=${by}&measure=calls`),
  ],
  '100,000 memories, slowest list or search': [
    ...['', 'page=2000', 'place=user:20000', 'place=group:300001', 'query=猫', 'query=喜欢 火锅'],
  ].map((filter) => `/memories?${filter}`),
  '100,000 entities, slowest drawing or search': [
    ...['', 'place=group:300001', 'query=实体', 'query=99999', 'centre=e1'].map((filter) => `/graph?${filter}`),
    '/graph/deleted',
  ],
  '100,000 reminders, slowest list or search': [
    '',
    'page=2000',
    'place=group:300007',
    'place=user:20500',
    'query=99999',
  ].map((filter) => `/reminders?status=pending&${filter}`),
  '500 rules, slowest list or the health': ['/rules', '/rules?group_id=300001', '/status'],
  '150,000 firings of one rule, slowest page': ['/rules/firings?id=1', '/rules/firings?id=1&page=2000'],
  '10,000 tasks, slowest list or search': ['', 'page=400', 'place=group:300007', 'place=user:20500', 'query=9999'].map(
    (filter) => `/tasks?${filter}`,
  ),
  '300 skills': ['/skills'],
  'The whole tool catalog': ['/tools/categories', '/permissions/person?group=300001&user=20003'],
}

/** Everything that a browser fetches to show a page from cold, in KB gzipped. */
async function weigh(browser, link, page) {
  const tab = await browser.newPage()
  const sizes = []
  tab.on('response', (response) => sizes.push(response.body().then((body) => gzipSync(body).length)))
  await tab.goto(link)
  await tab.getByRole('heading', { name: page }).waitFor()
  await tab.waitForLoadState('networkidle')
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size)
  await tab.close()
  return bytes / 1000
}

export default async function run() {
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  writeFileSync(join(home, 'config.yaml'), `panel: { port: 0, token: ${TOKEN} }`)
  fillSkills(home)
  const root = new Scope()
  const { url, accounts } = await startHost(root, home, await scanCatalog())
  const figures = []

  if (findBrowser()) {
    const browser = await chromium.launch({ executablePath: findBrowser() })
    const value = await weigh(browser, root.use(panelAccess).loginLink(url), '配置向导')
    figures.push({ name: 'First page, gzipped', value, unit: 'KB', atMost: 250 })
    await browser.close()
  } else console.warn('The first page is not weighed: no browser is installed.')

  const account = accounts.find()
  for (const fill of [fillAudit, fillMemories, fillGraph, fillReminders, fillRules, fillTasks]) fill(account)
  async function get(path) {
    const reply = await (await fetch(`${url}/api${path}`, { headers: { authorization: `Bearer ${TOKEN}` } })).json()
    if (reply.code !== 0) throw new Error(reply.message)
  }
  for (const [name, paths] of Object.entries(REQUESTS)) {
    const medians = []
    for (const path of paths) medians.push(median(await timeEach(9, () => get(path))))
    figures.push({ name, value: Math.max(...medians), unit: 'ms', atMost: 100 })
  }

  const record = (index) => ({
    time: Date.now(),
    via: 'chat',
    caller: String(20_000 + (index % 1000)),
    chat: { type: 'group', id: 300_000 + (index % 51) },
    tool: 'say',
    effect: 'write',
    args: { text: '你好' },
    outcome: 'ok',
    milliseconds: 1,
  })
  const writes = await timeEach(1000, (index) => account.use(auditWriter)([record(index)]))
  figures.push({ name: 'Recording one write there, indexes and totals included', value: median(writes), unit: 'ms' })

  await root.close()
  rmSync(home, { recursive: true })
  return figures
}
