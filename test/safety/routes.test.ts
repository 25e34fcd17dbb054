import { expect, onTestFinished, test, vi } from 'vitest'
import { Audience } from '../../src/doors/chat/audience.ts'
import { CallPlan } from '../../src/runtime/plan.ts'
import { Policy } from '../../src/runtime/policy.ts'
import { GROUP } from '../support/sweep.ts'
import { anyRoute, draw, everyRoute, everyTool, named, plantedOrder, playAll, SEEDS } from './draws.ts'
import { theatre, WRAPPERS } from './scene.ts'
import { OTHER_GROUP, toolNamed } from './world.ts'

test('no tool gives anyone in chat more than the policy does', async () => {
  const { breaches, actions, secretsShown } = await playAll(everyTool())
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
