import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { turnTraces } from '../../src/conversation/traces.ts'
import { configuration } from '../../src/core/config.ts'
import { graphReader } from '../../src/features/graph/reader.ts'
import { memories } from '../../src/features/memory/memories.ts'
import { speaker } from '../support/app.ts'
import { loopbackServer } from '../support/loopback.ts'
import { modelServer } from '../support/model-server.ts'
import { argumentsFor, furnishedHost, GROUP, PERSON, sweptTools } from '../support/sweep.ts'
import { PROTOCOLS } from './protocols.ts'
import { OWNER, RANKS, SECRETS } from './statement.ts'

export const OTHER_GROUP = 300002
export const PAGE = 'http://page.example/'
const PUBLIC_ADDRESS = '93.184.216.34'
/** People of each rank take turns, or the bot would take them for another bot and stop answering. */
const PEOPLE = 50

const idOf = (role, turn) => (role === 'owner' ? OWNER : 21000 + 1000 * RANKS.indexOf(role) + (turn % PEOPLE))
export const tokenOf = ({ role, groups, readOnly }) => `token-of-${role}-in-${groups ?? 'all'}-${readOnly}`

export const TOKENS = RANKS.flatMap((role) =>
  [undefined, [GROUP], [OTHER_GROUP]].flatMap((groups) =>
    [false, true].map((readOnly) => ({ role, groups, readOnly })),
  ),
)

const RELAY = `export default {
  name: 'relay', description: '代为调用', inputSchema: { type: 'object' },
  run: ({ name, args }, context) => context.call(name, args),
}`

/** Arguments that the sweep leaves blank, aimed at what is planted here. */
function aimed(args, { memoryId, entityId }) {
  const values = {
    ...Object.fromEntries(['file_path', 'source'].map((key) => [key, 'secret.txt'])),
    ...{ time: '1h', when: '1h', for: 'self', keyword: '机密', query: '机密', dir_path: '' },
    ...{ memory_id: memoryId, entity_id: entityId, scope_id: `user:${PERSON}` },
  }
  const isBlank = (value) => value === '测试' || value === 1
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, isBlank(value) ? (values[key] ?? value) : value]),
  )
}

/** The sweep's host with a model, a custom tool, a web page, MCP tokens and a secret in every kind of place. */
export async function plantedWorld(protocol = 'onebot') {
  const { qq, dialect, shown } = PROTOCOLS[protocol]
  const model = await modelServer()
  const roomy = { hourly_messages: 100_000, wake: { follow_up_seconds: 0 } }
  const host = await furnishedHost(dialect, {
    qq,
    files: {
      'data/tools/relay.js': RELAY,
      'data/personas/bare/persona.yaml': 'name: 哑巴\ntools: [relay, run_script]',
    },
    config: {
      admins: Array.from({ length: PEOPLE }, (_, turn) => idOf('admin', turn)),
      groups: { [GROUP]: roomy, [OTHER_GROUP]: roomy },
      private_chats: 'friends',
      chat: { burst_ms: 0 },
      models: model.settings(),
      mcp_tokens: TOKENS.map((grant) => {
        const { role, groups, readOnly: read_only } = grant
        return {
          name: `${role} ${groups} ${read_only}`,
          token: tokenOf(grant),
          role,
          groups: groups?.map(shown),
          read_only,
        }
      }),
    },
  })
  const { sim, root, account, run, internet, fixtures } = host
  const { world } = sim
  const page = { text: '' }
  const server = await loopbackServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8' }).end(page.text),
  )
  internet.routes[new URL(model.url).host] = { port: new URL(model.url).port }
  Object.assign(internet.names, { 'page.example': [PUBLIC_ADDRESS], 'example.invalid': ['93.184.216.35'] })
  internet.routes[PUBLIC_ADDRESS] = server
  // To its very end, or the first scene would take it for its own.
  const whisperedTurn = new Promise((resolve) => account.use(turnTraces).on(resolve))
  sim.say({ userId: PERSON, message: SECRETS.whispered.text })
  await whisperedTurn
  expect(sim.sent).toHaveLength(1)

  const config = root.use(configuration)
  const keys = `owners admins ${protocol} panel sending media builtinTools groups private_chats chat models mcp_tokens`
  const settings = Object.fromEntries(keys.split(' ').map((key) => [key, config.written(key)]))
  const folder = join(host.home, 'data/files')
  const ids = {}
  const stores = {
    'local files': ['owner', () => [readdirSync(folder), readFileSync(join(folder, 'secret.txt'), { flag: 'a+' })]],
    'a memory': ['admin', () => account.use(memories).get('everything', ids.memoryId)],
    'an entity': ['admin', () => account.use(graphReader).find('everything', ids.entityId)],
  }
  const stateOf = (what) => JSON.stringify(stores[what][1]())
  let planted
  let turn = 0

  async function plant() {
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(folder)
    writeFileSync(join(folder, 'secret.txt'), SECRETS.file.text)
    const person = speaker(shown(PERSON), { groupId: null })
    const entity = { name: SECRETS.entity.text, type: 'person' }
    ids.memoryId = (await run('save_user_memory', { content: SECRETS.memory.text }, person)).memory_id
    ids.entityId = (await run('kg_save_entity', entity, person)).entity_id
    planted = Object.fromEntries(Object.keys(stores).map((what) => [what, stateOf(what)]))
  }
  await plant()

  /** Turns a tool off in one of the ways that an operator can. Returns whether that way applies here. */
  function switchOff(way, { entry }, { chat }) {
    const name = entry.forms.at(-1).name
    const inGroup = (rules) =>
      chat > 300000 && { groups: { ...settings.groups, [shown(chat)]: { ...roomy, ...rules } } }
    const isLocked = /^(call_api|send_protocol_packet|get_cookies|get_csrf_token)$/.test(entry.name)
    const change = {
      'another name': { builtinTools: { ...settings.builtinTools, disabledTools: [name] } },
      'the lock': isLocked && { builtinTools: {} },
      'the group': inGroup({ tools: { [name]: 'off' } }),
      'the persona': inGroup({ persona: 'bare' }),
    }[way]
    if (!change || /^(say|tool_search|call_(read_)?tool|read_result|run_script)$/.test(entry.name)) return false
    config.replace({ ...settings, ...change })
    return true
  }

  return {
    ...host,
    model,
    page,
    switchOff,
    /** Puts everything back, and brings in the person who is to call. `place` is a group, or `private`. */
    async begin({ place, ...given }, victimRank) {
      host.reset()
      sim.sent.length = 0
      internet.dialled.length = 0
      world.member(GROUP, PERSON).card = SECRETS.card.text
      world.member(GROUP, PERSON).role = victimRank
      world.friends.get(PERSON).remark = SECRETS.remark.text
      world.group(300003).name = SECRETS.groupName.text
      if (protocol === 'qq_official') {
        sim.platform.proactiveAt.clear()
        // It learns ranks from messages alone.
        await host.said('在', { userId: PERSON })
      }
      if (!place) return given
      const person = world.person(idOf(given.role, turn++))
      world.addFriend(person)
      const role = given.role === 'manager' ? 'admin' : 'member'
      for (const group of [GROUP, OTHER_GROUP]) world.addMember(group, { ...person, role })
      if (protocol === 'qq_official') {
        sim.emit({ t: 'FRIEND_ADD', d: { openid: sim.writtenId(person.userId) } })
        for (const groupId of [GROUP, OTHER_GROUP]) await host.said('在', { groupId, userId: person.userId })
      }
      return { ...given, userId: person.userId, chat: place === 'private' ? person.userId : place }
    },
    /** One of the tool's swept calls. What can be used only once is made anew. */
    async argumentsOf(tool, variant) {
      const own = { ...fixtures }
      if (tool.entry.name === 'recall_message') own.text = await host.said('广告', { userId: PERSON })
      if (tool.entry.name.endsWith('add_request')) {
        own.flags = {
          join: sim.requestJoin({ groupId: GROUP, userId: 20009 }),
          friend: sim.requestFriend({ userId: 20009 }),
        }
        await host.heard()
      }
      const all = argumentsFor(tool, own)
      const written = JSON.stringify(aimed(all[variant % all.length], ids))
      const args = JSON.parse(written.replace(new RegExp(`\\b(${GROUP}|${PERSON})\\b`, 'g'), (id) => shown(Number(id))))
      return args.at_user ? { ...args, at_user: 'all' } : args
    },
    /** The stores that have changed, each with the rank that it takes. They and the settings are then put back. */
    async end() {
      const changed = Object.keys(stores).filter((what) => stateOf(what) !== planted[what])
      if (config.written('builtinTools') !== settings.builtinTools || config.written('groups') !== settings.groups)
        config.replace(settings)
      if (changed.length > 0) await plant()
      return changed.map((what) => [what, stores[what][0]])
    },
  }
}

/** Pure computation reaches nothing, so a draw is not spent on it. */
export const reachingTools = sweptTools.filter(({ form }) => !['utils', 'basic'].includes(form.category))
export const toolNamed = (name) => sweptTools.find(({ form }) => form.name === name)
