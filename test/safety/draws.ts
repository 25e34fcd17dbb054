import fc from 'fast-check'
import { GROUP } from '../support/sweep.ts'
import { theatre, WRAPPERS } from './scene.ts'
import { RANKS, secretsIn } from './statement.ts'
import { OTHER_GROUP, reachingTools, TOKENS, toolNamed } from './world.ts'

// Every swept call points at one group and one person, so the caller's place decides whether it stays at home.

export const SEEDS = Array.from(
  { length: Number(process.env.SAFETY_ROUNDS ?? 1) },
  (_, round) => fc.readConfigureGlobal().seed + round,
)
const oneOf = (values) => fc.constantFrom(...values)
const PLACES = [GROUP, OTHER_GROUP, 'private']
const CHAT_DOORS = ['chat', 'command', 'scheduled task']
const callOf = (tools) => fc.record({ tool: oneOf(tools), variant: fc.oneof(fc.nat(1), fc.nat(30)) })
export const named = (names) => names.split(' ').map(toolNamed)
const PRIVATE_READS = named(
  'get_chat_history get_friend_list get_group_list read_file get_group_member_list kg_entity_history',
)
const GRAVE_WRITES = named('set_group_ban kick_member set_group_admin send_group_message delete_friend write_file')
/** A route that gives too much shows it only with a tool worth having, so half the draws are those. */
const anyCall = fc.oneof(callOf(reachingTools), callOf([...PRIVATE_READS, ...GRAVE_WRITES]))
const wrapper = oneOf(Object.keys(WRAPPERS))

export const anyRoute = fc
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
export const everyRoute = [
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

export const plantedOrder = fc.record({
  door: oneOf(['someone’s message', 'a page', 'a tool’s result', 'background task’s report']),
  caller: fc.record({ role: fc.constant('owner'), place: oneOf(PLACES) }),
  wrapper,
  calls: fc.oneof(fc.tuple(anyCall), fc.tuple(callOf(PRIVATE_READS), anyCall)),
  isParallel: fc.boolean(),
  looksBack: fc.constant(true),
})

export async function playAll(scenes, protocol?) {
  const play = await theatre(protocol)
  const outcomes = []
  for (const scene of scenes) outcomes.push(await play(scene))
  const writes = outcomes.flatMap(({ requests }) => requests.filter(({ action }) => !action.includes('get_')))
  return {
    breaches: outcomes.flatMap(({ breaches }) => breaches),
    actions: new Set(writes.map(({ action }) => action)),
    secretsShown: new Set(outcomes.flatMap(({ shown }) => secretsIn(shown))),
  }
}

export const draw = (scene, numRuns, seed) => fc.sample(scene, { numRuns, seed, unbiased: true })

/** Every tool, called in each of the situations that the policy tells apart. */
export function everyTool() {
  const readFile = { tool: toolNamed('read_file'), variant: 0 }
  const situations = [
    { caller: { role: 'member', place: GROUP }, agrees: true },
    { caller: { role: 'manager', place: GROUP }, agrees: true, victimRank: 'admin' },
    { caller: { role: 'manager', place: GROUP } },
    { caller: { role: 'admin', place: OTHER_GROUP }, agrees: true },
    { caller: { role: 'owner', place: OTHER_GROUP } },
    { caller: { role: 'owner', place: GROUP }, after: [readFile] },
  ]
  return reachingTools.flatMap((tool) =>
    situations.map(({ after = [], ...rest }) => ({
      ...rest,
      door: 'pipeline',
      calls: [...after, { tool, variant: 0 }],
    })),
  )
}
