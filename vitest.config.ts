import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import { failOnSkips } from './test/support/no-skips.ts'

/** Exhaustive sweeps, browsers and spawned commands. They would take `npm test` past three minutes on two cores. */
const LONG = '{src,test}/**/*.long.test.ts'

const MODES: Record<string, { include: string[] }> = {
  long: { include: [LONG] },
  fixture: { include: ['test/*.record.ts'] },
  screenshots: { include: ['test/**/*.screenshots.ts'] },
}

export default defineConfig(({ mode }) => ({
  test: {
    ...(MODES[mode] ?? { include: ['{src,test}/**/*.test.ts'], exclude: [LONG] }),
    reporters: process.env.CI ? ['default', failOnSkips] : ['default'],
    setupFiles: ['test/support/setup.ts'],
    // Nothing in baibao is global, so test files can share loaded modules.
    isolate: false,
    // Tests mostly wait on sockets and child processes, so even two cores are worth three workers.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 20 } },
  },
}))
