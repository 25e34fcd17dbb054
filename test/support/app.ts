import { onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { createLogger, logger } from '../../src/core/log.ts'
import { PrivacyTracker } from '../../src/core/privacy.ts'
import { Scope } from '../../src/core/scope.ts'
import { openAccount } from '../../src/host/account.ts'
import { auditToDatabase, openHome } from '../../src/host/home.ts'
import { startHost } from '../../src/host/host.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat, privateChat } from '../../src/qq/chat.ts'
import { onebotConnection } from '../../src/qq/onebot/protocol.ts'
import type { OneBotEntry } from '../../src/qq/onebot/settings.ts'

import { QQ } from '../../src/qq/qq.ts'

import type { Player } from '../../src/qq/simulator/player.ts'
import type { PlayedProtocol, SimulatorOptions } from '../../src/qq/simulator/simulator.ts'
import type { Caller, Undo } from '../../src/runtime/caller.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { catalog } from './catalog.ts'
import type { JsonObject } from './json.ts'
import { testSimulator } from './simulator.ts'
import type { Files } from './temporary.ts'
import { temporaryFolder } from './temporary.ts'

export const OWNER: Caller = { via: 'cli', role: 'owner' }

export interface AppOptions extends Omit<SimulatorOptions, 'qq' | 'dialect'> {
  /** The protocol through which the account is reached. The default is OneBot. */
  qq?: PlayedProtocol
  /** That protocol's implementation. */
  dialect?: string
  /** For the official API. */
  switches?: SimulatorOptions<'qq_official'>['switches']
  /** Sections of `config.yaml`. */
  config?: JsonObject
  files?: Files
  /** Another app's, to share its database as a second process would. */
  home?: string
  /** In place of the simulator's. */
  connection?: OneBotEntry
}

export interface SpeakerOptions extends Partial<Caller> {
  groupId?: number | null
  answer?: boolean | (() => boolean | Promise<boolean>)
}

/**
 * Someone speaking in a group, as the chat door presents them. `answer` is their reply to a confirmation;
 * `turn.questions` and `turn.undos` collect what the pipeline handed to the door.
 */
export function speaker(
  userId: number,
  { groupId = 300001, groupRole = 'member', answer = true, ...rest }: SpeakerOptions = {},
) {
  const turn = {
    privacy: new PrivacyTracker(),
    questions: [] as string[],
    undos: [] as Undo[],
    async confirm(question: string) {
      turn.questions.push(question)
      return typeof answer === 'function' ? answer() : answer
    },
    onUndoable: (undo: Undo) => turn.undos.push(undo),
  }
  const chat = groupId ? groupChat(groupId) : privateChat(userId)
  return { via: 'chat', userId, chat, groupRole, turn, ...rest } satisfies Caller
}

/** The sections that name the world's people and groups, as the protocol knows them. */
function writtenFor(sim: Player, config: JsonObject): JsonObject {
  const write = (id: unknown) => (Number(id) > 0 && Number(id) < 2 ** 32 ? sim.writtenId(Number(id)) : id)
  const sections = ['owners', 'admins', 'blocked', 'groups'].filter((key) => config[key])
  return Object.fromEntries(
    sections.map((key) => [
      key,
      Array.isArray(config[key])
        ? config[key].map(write)
        : Object.fromEntries(Object.entries(config[key]).map(([id, entry]) => [write(id), entry])),
    ]),
  )
}

async function prepare({ config = {}, files = {}, connection: given, home: shared, ...simulatorOptions }: AppOptions) {
  const sim = await testSimulator(simulatorOptions as SimulatorOptions)
  const connection = given ? onebotConnection(given) : sim.connection
  const values = {
    ...(given ? { onebot: [given] } : sim.config),
    panel: { port: 0 },
    sending: { chat_interval_ms: 0, account_interval_ms: 0 },
    ...config,
    ...writtenFor(sim, { owners: [20001], ...config }),
  }
  const home = shared ?? temporaryFolder({ 'config.yaml': stringify(values), ...files })
  const root = new Scope()
  const logged: string[] = []
  root.provide(
    logger,
    createLogger((line) => logged.push(line), 'debug'),
  )
  onTestFinished(() => root.close())
  return { sim, connection, home, root, logged }
}

export function doors(account: Scope) {
  const tools = () => account.use(pipeline)
  return {
    account,
    /** The handler's value, or a rejection with the Failure. */
    run: (name: string, args: unknown = {}, caller = OWNER) => tools().run(name, args, caller),
    /** What a model would read, failures included. */
    text: async (name: string, args: unknown = {}, caller = OWNER) => (await tools().call(name, args, caller)).text,
  }
}

/** The tool runtime in this process, connected to a simulator of its own. 20001 is the owner. */
export async function testApp(options: AppOptions = {}) {
  const { connection, ...app } = await prepare(options)
  await openHome(app.root, app.home, catalog)
  return {
    ...app,
    ...doors(openAccount(app.root, { connection, writeAudit: auditToDatabase })),
  }
}

/** The same, as the whole host: events are heard and stored, the chat door is open and `url` serves HTTP. */
export async function testHost(options: AppOptions = {}) {
  const app = await prepare(options)
  const host = await startHost(app.root, app.home, catalog)
  const account = host.accounts.find()
  // Events wait until it is known whose they are.
  await Promise.all([account.use(qqAccount).selfId(), account.use(qqAccount).implementation()])
  // Milky's calls and events go separately, so an answer does not show that events are heard.
  if (options.qq === 'milky') await new QQ(account.use(qqAccount)).api.getStatus()
  return { ...app, ...host, ...doors(account) }
}
