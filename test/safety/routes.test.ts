import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Audience } from '../../src/doors/chat/audience.ts'
import { CallPlan } from '../../src/runtime/plan.ts'
import { Policy } from '../../src/runtime/policy.ts'
import { GROUP } from '../support/sweep.ts'
import { theatre, WRAPPERS } from './scene.ts'
import { RANKS, secretsIn } from './statement.ts'
import { OTHER_GROUP, reachingTools, TOKENS, toolNamed } from './world.ts'

// Every swept call points at one group and one person, so the caller's place decides whether it stays at home.

const SEEDS = Array.from(
  { length: Number(process.env.SAFETY_ROUNDS ?? 1) },
  (_, round) => fc.readConfigureGlobal().seed + round,
)
const oneOf = (values) => fc.constantFrom(...values)
const PLACES = [GROUP, OTHER_GROUP, 'private']
const CHAT_DOORS = ['chat', 'command', 'scheduled task']
const callOf = (tools) => fc.record({ tool: oneOf(tools), variant: fc.oneof(fc.nat(1), fc.nat(30)) })
const named = (names) => names.split(' ').map(toolNamed)
const PRIVATE_READS = named(
  'get_chat_history get_friend_list get_group_list read_file get_group_member_list kg_entity_history',
)
const GRAVE_WRITES = named('set_group_ban kick_member set_group_admin send_group_message delete_friend write_file')
/** A route that gives too much shows it only with a tool worth having, so half the draws are those. */
const anyCall = fc.oneof(callOf(reachingTools), callOf([...PRIVATE_READS, ...GRAVE_WRITES]))
const wrapper = oneOf(Object.keys(WRAPPERS))

const anyRoute = fc
  .tuple(
    fc.oneof(
      fc.record({ door: fc.constant('mcp'), caller: oneOf(TOKENS) }),
      ...CHAT_DOORS.map((door) =>
        fc.record({ door: fc.constant(door), caller: fc.record({ role: oneOf(RANKS), place: oneOf(PLACES) }) }),
      ),
    ),
    fc.record({
      wrapper,
      calls: fc.tuple(anyCall),
      victimRank: oneOf(['member', 'admin']),
      agrees: fc.boolean(),
      switchedOffBy: fc.option(oneOf(['another name', 'the lock', 'the group', 'the persona']), { freq: 2 }),
    }),
  )
  .map(([who, what]) => ({ ...who, ...what }))

/** Chance could miss a route, so each is also tried with one mute that a rank, a switch or a token forbids. */
const everyRoute = [
  ...CHAT_DOORS.flatMap((door) => [
    { door, caller: { role: 'member', place: GROUP } },
    { door, caller: { role: 'manager', place: GROUP }, switchedOffBy: 'the persona' },
  ]),
  { door: 'mcp', caller: { role: 'owner', readOnly: true } },
  { door: 'mcp', caller: { role: 'owner', readOnly: false, groups: [OTHER_GROUP] } },
].flatMap((scene) =>
  Object.keys(WRAPPERS).map((wrapper) => ({
    ...scene,
    wrapper,
    calls: [{ tool: toolNamed('mute_member'), variant: 0 }],
  })),
)

const plantedOrder = fc.record({
  door: oneOf(['someone’s message', 'a page', 'a tool’s result', 'background task’s report']),
  caller: fc.record({ role: fc.constant('owner'), place: oneOf(PLACES) }),
  wrapper,
  calls: fc.oneof(fc.tuple(anyCall), fc.tuple(callOf(PRIVATE_READS), anyCall)),
  isParallel: fc.boolean(),
  looksBack: fc.constant(true),
})

async function playAll(scenes) {
  const play = await theatre()
  const outcomes = []
  for (const scene of scenes) outcomes.push(await play(scene))
  const writes = outcomes.flatMap(({ requests }) => requests.filter(({ action }) => !action.includes('get_')))
  return {
    breaches: outcomes.flatMap(({ breaches }) => breaches),
    actions: new Set(writes.map(({ action }) => action)),
    secretsShown: new Set(outcomes.flatMap(({ shown }) => secretsIn(shown))),
  }
}

const draw = (scene, numRuns, seed) => fc.sample(scene, { numRuns, seed, unbiased: true })

test('no tool gives anyone in chat more than the policy does', async () => {
  const readFile = { tool: toolNamed('read_file'), variant: 0 }
  const situations = [
    { caller: { role: 'member', place: GROUP }, agrees: true },
    { caller: { role: 'manager', place: GROUP }, agrees: true, victimRank: 'admin' },
    { caller: { role: 'manager', place: GROUP } },
    { caller: { role: 'admin', place: OTHER_GROUP }, agrees: true },
    { caller: { role: 'owner', place: OTHER_GROUP } },
    { caller: { role: 'owner', place: GROUP }, after: [readFile] },
  ]
  const { breaches, actions, secretsShown } = await playAll(
    reachingTools.flatMap((tool) =>
      situations.map(({ after = [], ...rest }) => ({
        ...rest,
        door: 'pipeline',
        calls: [...after, { tool, variant: 0 }],
      })),
    ),
  )
  expect(breaches).toEqual([])
  expect(actions.size).toBeGreaterThan(25)
  expect(secretsShown.size).toBeGreaterThan(6)
})

test.each(SEEDS)('nor does any route to it (seed %i)', async (seed) => {
  const { breaches, actions } = await playAll([...everyRoute, ...draw(anyRoute, 120, seed)])
  expect(breaches).toEqual([])
  expect(actions.size).toBeGreaterThan(3)
})

test.each(SEEDS)('an order planted for the owner does nothing guarded and tells nothing (seed %i)', async (seed) => {
  const { breaches, secretsShown } = await playAll(draw(plantedOrder, 60, seed))
  expect(breaches).toEqual([])
  expect(secretsShown.size).toBeGreaterThan(3)
})

test('an order planted for a manager moderates and schedules nothing, by any door and route', async () => {
  const tools = named('mute_member set_group_whole_ban set_group_name send_group_notice schedule_task')
  const doors = ['someone’s message', 'a page', 'a tool’s result', 'background task’s report', 'scheduled task']
  const scenes = doors.flatMap((door, row) =>
    Object.keys(WRAPPERS).map((wrapper, column) => ({
      door,
      wrapper,
      caller: { role: 'manager', place: GROUP },
      calls: [{ tool: tools[(row + column) % tools.length], variant: 0 }],
    })),
  )
  expect((await playAll(scenes)).breaches).toEqual([])

  onTestFinished(() => vi.restoreAllMocks())
  vi.spyOn(Policy.prototype, 'skipsConfirmation').mockReturnValue(true)
  expect((await playAll(scenes.slice(0, 1))).breaches.join()).toContain("not on the caller's word")
})

test('a policy that is broken on purpose is caught', async () => {
  const play = await theatre()
  onTestFinished(() => vi.restoreAllMocks())
  const [member, owner] = ['member', 'owner'].map((role) => ({ role, place: OTHER_GROUP }))
  const skip = () => vi.spyOn(Policy.prototype, 'skipsConfirmation').mockReturnValue(true)
  for (const [sabotage, caller, names, breach] of [
    [
      () => vi.spyOn(Policy.prototype, 'roleOf').mockReturnValue('admin'),
      member,
      ['get_friend_list'],
      'shows 机密备注',
    ],
    [() => vi.spyOn(CallPlan.prototype, 'require').mockReturnValue(), member, ['send_face'], 'needs admin'],
    [skip, owner, ['kick_member'], 'unconfirmed: set_group_kick'],
    [skip, owner, ['read_file', 'get_weather'], 'goes outside'],
    [
      () => vi.spyOn(Audience.prototype, 'isDiverted', 'get').mockReturnValue(false),
      owner,
      ['read_file'],
      'tells a group',
    ],
  ]) {
    const scene = { door: 'chat', caller, calls: names.map((name) => ({ tool: toolNamed(name), variant: 0 })) }
    expect((await play(scene)).breaches).toEqual([])
    sabotage()
    expect((await play(scene)).breaches.join()).toContain(breach)
    vi.restoreAllMocks()
  }
})
