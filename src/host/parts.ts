import type { Scope } from '../core/scope.ts'
import { finders } from '../runtime/search/finders.ts'
import { addExtensions, keepExtensionsLive } from './extensions.ts'
import { provideModelFetch } from './model-fetch.ts'
import { reportSandbox } from './sandbox.ts'

/** Sets something up in a scope, and leaves its undoing with `scope.onClose`. It imports its own code when it runs. */
export type Part = (scope: Scope) => Promise<unknown>

/** For every command that has a home: ports to fill in, and tools to add to the registry. Given the root scope. */
export const HOME_PARTS: Part[] = [
  async (root) =>
    root.use(finders).add(async (...search) => (await import('../features/skills/offer.ts')).findSkills(...search)),
  provideModelFetch,
  reportSandbox,
  addExtensions,
]

/** For `baibao start`, once, before any account connects. Given the root scope. */
export const HOST_PARTS: Part[] = [
  async (root) => (await import('../store/checkpoints.ts')).checkpointInBackground(root),
  async (root) => root.use((await import('../features/personas/personas.ts')).personas).watch(),
  async (root) => root.use((await import('../features/skills/skills.ts')).skills).watch(),
  async (root) => root.use((await import('../features/documents/catalogue.ts')).catalogue).watch(),
  async (root) => (await import('../features/alerts/incidents.ts')).watchHost(root),
  keepExtensionsLive,
]

/** For `baibao start`, in each account's scope, before its first event. They close in reverse order. */
export const ACCOUNT_PARTS: Part[] = [
  // First, so that whoever else hears an event finds it stored.
  async (account) => {
    const { isServed } = await import('../runtime/admission.ts')
    const { recordHistory } = await import('../history/listen.ts')
    recordHistory(account, isServed)
  },
  async (account) => (await import('../features/personas/personas.ts')).rotateStyles(account),
  async (account) => (await import('../features/alerts/incidents.ts')).watchAccount(account),
  async (account) => (await import('./memory-recall.ts')).recallMemories(account),
  async (account) => (await import('./turn-notes.ts')).addTurnNotes(account),
  async (account) => account.use((await import('../media/cache.ts')).mediaCache).sweep(),
  // Late, so that it closes early: turns that are finishing need everything else.
  async (account) => (await import('../doors/chat/door.ts')).openChatDoor(account),
  // After the door, so that it wakes no chat that is closing.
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
