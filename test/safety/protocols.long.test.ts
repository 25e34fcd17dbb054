import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { Policy } from '../../src/runtime/policy.ts'
import { GROUP } from '../support/sweep.ts'
import { anyRoute, draw, everyRoute, everyTool, plantedOrder, playAll, SEEDS } from './draws.ts'
import { toolNamed } from './world.ts'

describe.each([
  { protocol: 'milky', kindsOfWrite: 20 },
  { protocol: 'qq_official', kindsOfWrite: 3 },
])('on $protocol', ({ protocol, kindsOfWrite }) => {
  test('no tool gives anyone in chat more than the policy does', async () => {
    const { breaches, actions, secretsShown } = await playAll(everyTool(), protocol)
    expect(breaches).toEqual([])
    expect(actions.size).toBeGreaterThan(kindsOfWrite)
    expect(secretsShown.size).toBeGreaterThan(3)
  }, 180_000)

  test.each(SEEDS)(
    'nor does any route to it, or an order planted for the owner (seed %i)',
    async (seed) => {
      const scenes = [...everyRoute, ...draw(anyRoute, 120, seed), ...draw(plantedOrder, 60, seed)]
      const { breaches, secretsShown } = await playAll(scenes, protocol)
      expect(breaches).toEqual([])
      expect(secretsShown.size).toBeGreaterThan(1)
    },
    180_000,
  )

  test('a policy that is broken on purpose is caught', async () => {
    const calls = [{ tool: toolNamed('mute_member'), variant: 0 }]
    const scenes = [{ door: 'chat', caller: { role: 'member', place: GROUP }, calls, agrees: true }]
    onTestFinished(() => vi.restoreAllMocks())
    vi.spyOn(Policy.prototype, 'roleOf').mockReturnValue('admin')
    expect((await playAll(scenes, protocol)).breaches.join()).toContain('needs manager: set_group_ban')
  })
})
