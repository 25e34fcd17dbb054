import { defineConfig } from 'vitest/config'

// These need Python and its `mcp` package.
export default defineConfig({
  test: { include: ['test/python/*.check.ts'], setupFiles: ['test/support/setup.ts'], testTimeout: 120_000 },
})
