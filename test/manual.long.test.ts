import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { baibao, spawnHost } from './support/cli.ts'
import { freePort } from './support/loopback.ts'
import { asShown, commandsOf, pages } from './support/manual.ts'
import { modelServer, toolCall } from './support/model-server.ts'
import { testSimulator } from './support/simulator.ts'
import { temporaryFolder } from './support/temporary.ts'

const blocksOf = (name) => pages.find(({ path }) => path === `docs/${name}.md`).blocks

/** The first configuration on a page, for a test to point at its own servers. */
const configOn = (name) => parse(blocksOf(name).find(({ language }) => language === 'yaml').text)

const homeWith = (config) => temporaryFolder({ 'config.yaml': stringify({ ...config, panel: { port: 0 } }) })

/** Every output that the manual shows, but that of `call`, which the quick test runs. */
const unchecked = new Map(
  pages.flatMap(({ path, blocks }) =>
    blocks
      .flatMap(commandsOf)
      .filter(({ words, output }) => output && words[0] !== 'call')
      .map(({ words, output }) => [`${path} ${words[0]}`, output]),
  ),
)

/** What a page shows may stop before the output does, and has the default port. */
function expectShown(name, command, output) {
  const key = `docs/${name}.md ${command}`
  expect.soft(output.replaceAll('\\', '/'), key).toMatch(asShown(`${unchecked.get(key).replaceAll('7280', '…')}…`))
  unchecked.delete(key)
}

test('a first start at a terminal, a new tool, a login, a backup and its restore', async () => {
  const home = homeWith({})
  const host = await spawnHost(home, { NODE_OPTIONS: '--import=data:text/javascript,process.stdout.isTTY=true' })
  expectShown('quickstart', 'start', host.stdout)
  expectShown('custom-tools', 'tools', (await baibao(['tools', 'new', 'say_hello'], { home })).stdout)
  expectShown('deploying', 'login', (await baibao(['login'], { home })).stdout)

  const folder = temporaryFolder()
  const { stdout, stderr } = await baibao(['backup', folder], { home })
  expectShown('deploying', 'backup', stderr + stdout)
  expectShown(
    'deploying',
    'restore',
    (await baibao(['restore', join(folder, readdirSync(folder)[0])], { home })).stdout,
  )
})

test('an official bot with no owner, group or model: start and doctor', async () => {
  const sim = await testSimulator({ qq: 'qq_official' })
  const [entry] = configOn('connecting').qq_official
  const home = homeWith({ qq_official: [{ ...entry, app_id: sim.platform.appId, api_url: sim.httpUrl }] })
  const env = { QQ_APP_SECRET: sim.token }
  const { stdout } = await baibao(['doctor'], { home, env })
  expectShown('troubleshooting', 'doctor', stdout)
  expect(stdout).toContain('还没有主人')
  expectShown('connecting', 'start', (await spawnHost(home, env)).stdout)
})

test('an implementation that dialled AstrBot dials baibao', async () => {
  const sim = await testSimulator({ dialect: 'napcat' })
  const config = configOn('migrating')
  const listen = `127.0.0.1:${await freePort()}`
  config.onebot[0].listen = listen
  const place = { home: homeWith(config), env: { ONEBOT_ACCESS_TOKEN: sim.token } }
  await spawnHost(place.home, place.env)
  await sim.connectReverse(`ws://${listen}/ws`, { token: sim.token })
  const { stdout } = await baibao(['doctor'], place)
  expectShown('migrating', 'doctor', stdout)
  expect(stdout).not.toMatch(/还没有(主人|启用的群)/)
})

test('eval, on the first shipped job as many times as a verdict takes', async () => {
  const model = await modelServer()
  model.otherwise = toolCall('call_tool', {
    name: 'mute_member',
    arguments: { user_id: '小明', duration: 600 },
    done: '好',
  })
  const config = configOn('models')
  Object.assign(config.models.providers.main, model.provider())
  const job = JSON.parse(readFileSync('src/host/eval/jobs/jobs.jsonl', 'utf8').split('\n')[0])
  const jobs = join(temporaryFolder({ jobs: `${JSON.stringify(job)}\n`.repeat(20) }), 'jobs')
  expectShown('models', 'eval', (await baibao(['eval', '--jobs', jobs], { home: homeWith(config) })).stdout)
})

test('no output in the manual is left unchecked', () => {
  expect([...unchecked.keys()]).toEqual([])
})
