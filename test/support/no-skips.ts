import type { Reporter } from 'vitest/node'

/** In CI, where everything is installed, a skipped test is a test that silently stopped running. */
export const failOnSkips: Reporter = {
  onTestRunEnd(modules) {
    for (const skipped of modules.flatMap((module) => [...module.children.allTests('skipped')])) {
      console.error(`Skipped, which CI does not allow: ${skipped.fullName}`)
      process.exitCode = 1
    }
  },
}
