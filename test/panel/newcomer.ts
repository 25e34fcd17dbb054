import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { parse } from 'yaml'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { GROUP } from '../support/chat.ts'
import { baibao, spawnHost } from '../support/cli.ts'
import { loopbackServer } from '../support/loopback.ts'
import { MODEL_KEY, modelServer, toolCall } from '../support/model-server.ts'
import { temporaryFolder } from '../support/temporary.ts'
import { press, sees } from './browser.ts'

export const PING = toolCall('ping', { word: '你好' })

/** The built program on a home with no connection, model or owner, and its login link open in a browser. */
export async function newcomer(open, sim) {
  const model = await modelServer()
  const search = await loopbackServer((_request, response) => response.writeHead(500).end())
  const settings = { panel: { port: 0 }, web_search: { base_urls: { bing_rss: search.url, yahoo: search.url } } }
  const home = temporaryFolder({ 'config.yaml': JSON.stringify(settings) })
  const host = await spawnHost(home)
  const { stdout } = await baibao(['login'], { home })
  const config = () => parse(readFileSync(join(home, 'config.yaml'), 'utf8'))
  expect(stdout).toMatch(/ssh -L (\d+):127\.0\.0\.1:\1 /)
  expect(host.stdout + host.stderr + stdout).not.toContain(config().panel.token)
  const page = await open(/http:\S+/.exec(stdout)[0])

  return {
    page,
    model,
    config,
    async fillInModel(name = 'scripted') {
      await page.getByText('其他兼容 OpenAI 的服务').click()
      await page.getByLabel('base_url').fill(`${model.url}/v1`)
      await page.getByLabel('api_key').fill(MODEL_KEY)
      await page.getByLabel('模型名').fill(name)
    },
    /** Mentions the bot in the group, and resolves to its answer. */
    async mention(userId, text) {
      await expect.poll(() => sim.connections, { timeout: 10_000 }).toBeGreaterThan(0)
      const before = sim.sent.length
      sim.say({ groupId: GROUP, userId, message: [atSegment(sim.selfId), textSegment(` ${text}`)] })
      await expect.poll(() => sim.sent.length, { timeout: 10_000 }).toBeGreaterThan(before)
      return sim.sent.at(-1).text
    },
    bindingLine: () => page.getByText(/^#绑定 \w{8}$/).textContent(),
    /** From the step with owners and groups to the summary. */
    async finish(answer = PING) {
      await press(page, '保存')
      await sees(page, '搜索和读取网页')
      model.script(answer)
      await press(page, '完成')
    },
  }
}
