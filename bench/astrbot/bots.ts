import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { MODEL_KEY } from '../../test/support/model-server.ts'
import { BAIBAO } from '../support/built-host.ts'
import { openHome } from '../support/home.ts'

export const OWNER = 20001
export const MEMBERS = [20003, 20004, 20005]
export const GROUPS = Array.from({ length: 60 }, (_, index) => 310_001 + index)

/** Always free, since the network namespace is new. */
const ASTRBOT_PORT = 6199
const LONGEST_START_MS = 180_000

const MUTE_PLUGIN = `from astrbot.api.event import AstrMessageEvent, filter
from astrbot.api.star import Star


class Mute(Star):
    @filter.llm_tool(name="mute_member")
    async def mute_member(self, event: AstrMessageEvent, user_id: int, duration: int):
        """禁言群成员

        Args:
            user_id(number): QQ 号
            duration(number): 秒数
        """
        await event.bot.set_group_ban(group_id=int(event.get_group_id()), user_id=user_id, duration=duration)
        return "已禁言"
`

export const baibao = {
  files: () => ({}),
  command: (home) => [process.execPath, BAIBAO, 'start', '--home', home],
  connect: async () => {},
}

export const astrbot = (program) => ({
  files: (model) => ({
    '.astrbot': '',
    'data/cmd_config.json': JSON.stringify(astrbotSettings(model)),
    'data/plugins/mute/main.py': MUTE_PLUGIN,
    'data/plugins/mute/metadata.yaml': 'name: mute\ndesc: Mutes a member\nversion: 1.0.0\nauthor: baibao\n',
  }),
  command: () => [program, 'run'],
  // It only listens, and refuses until it has started.
  connect: (sim) => sim.connectReverse(`ws://127.0.0.1:${ASTRBOT_PORT}/ws`).catch(() => {}),
})

/** Only what reaches QQ and the model. AstrBot fills in its defaults for the rest. */
function astrbotSettings(model) {
  const source = { type: 'openai_chat_completion', provider_type: 'chat_completion', api_base: `${model.url}/v1` }
  return {
    config_version: 5,
    admins_id: [String(OWNER)],
    platform: [
      { id: 'qq', enable: true, type: 'aiocqhttp', ws_reverse_host: '127.0.0.1', ws_reverse_port: ASTRBOT_PORT },
    ],
    provider_sources: [{ id: 'main', enable: true, key: [MODEL_KEY], ...source }],
    provider: [
      { id: 'chat', enable: true, provider_source_id: 'main', model: 'scripted', modalities: ['text', 'tool_use'] },
    ],
    agent_runner: { runner_type: 'local', config: { model: { provider_id: 'chat' } } },
  }
}

/** A bot in a temporary folder, with a simulator and a model server to itself. */
export async function openBot({ files, command, connect }) {
  const configure = ({ chat: _, sending: __, ...defaults }) => defaults
  const { sim, model, home, close } = await openHome({ owner: OWNER, groups: GROUPS, configure })
  for (const id of GROUPS) {
    sim.world.addGroup({ id, name: `群 ${id}`, botRole: 'admin' })
    sim.world.addMember(id, { ...sim.world.person(OWNER), role: 'owner' })
    for (const userId of MEMBERS) sim.world.addMember(id, sim.world.person(userId))
  }
  for (const [name, content] of Object.entries(files(model))) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), content)
  }
  const logFile = join(home, 'output.log')
  const output = openSync(logFile, 'a')
  let child
  const isRunning = () => child?.exitCode === null && child.signalCode === null
  const log = () => readFileSync(logFile, 'utf8').slice(-4000)

  async function stop() {
    if (isRunning() && child.kill()) await once(child, 'close')
    sim.dropConnections()
  }

  /** Returns the milliseconds from spawning it until it hears QQ. */
  async function restart() {
    await stop()
    const [program, ...args] = command(home)
    const started = performance.now()
    child = spawn(program, args, {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home },
      stdio: ['ignore', output, output],
    })
    await once(child, 'spawn')
    while (sim.connections === 0) {
      if (!isRunning() || performance.now() - started > LONGEST_START_MS) assert.fail(`No start:\n${log()}`)
      await sleep(10)
      await connect(sim)
    }
    return performance.now() - started
  }

  return {
    sim,
    model,
    restart,
    log,
    pid: () => child.pid,
    async close() {
      await stop()
      closeSync(output)
      await close()
    },
  }
}
