import type { Scope } from '../core/scope.ts'
import { defineFeature } from '../runtime/feature.ts'

const STARTS: ((account: Scope) => Promise<unknown>)[] = [
  async (account) => {
    const { isServed } = await import('../runtime/admission.ts')
    const { runScheduler } = await import('../features/reminders/scheduler.ts')
    const { tokenAllows } = await import('../doors/mcp/token-jobs.ts')
    runScheduler(account, { isServed, tokenAllows })
  },
  async (account) => {
    const { lapseOfRights } = await import('./task-rights.ts')
    const { runTasks } = await import('../features/tasks/queue.ts')
    runTasks(account, (task) => lapseOfRights(account, task))
  },
]

export default defineFeature({
  start: {
    async background(account) {
      for (const start of STARTS) await start(account)
    },
  },
})
