import { defineConfig } from 'vitest/config'

// These need llama.cpp and a model, which reads a first request for minutes on a small machine.
export default defineConfig({
  test: {
    include: ['test/llama/*.check.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 600_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 100 } },
  },
})
