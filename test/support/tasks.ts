import { spawnSync } from 'node:child_process'
import { onTestFinished } from 'vitest'
import { sandboxChoice } from '../../src/features/tasks/sandbox/choice.ts'
import { runCommand } from '../../src/features/tasks/sandbox/commands.ts'
import { Sandbox } from '../../src/features/tasks/sandbox/sandbox.ts'
import { tasks } from '../../src/features/tasks/tasks.ts'
import type { Caller } from '../../src/runtime/caller.ts'
import type { AppOptions } from './app.ts'
import type { ChatOptions } from './chat.ts'
import { testChat } from './chat.ts'
import type { JsonObject } from './json.ts'
import type { ModelRequest } from './model-protocols.ts'
import type { Answer, ModelServer } from './model-server.ts'
import { toolCall } from './model-server.ts'
import { testScope } from './scope.ts'

export const hasBubblewrap = spawnSync('bwrap', ['--version']).status === 0
if (!hasBubblewrap) console.warn('Tests that need bubblewrap are skipped: it is not installed.')

/** A running sandbox over a fresh home. */
export async function testSandbox(settings: JsonObject, { config = {}, files = {} }: AppOptions = {}) {
  const scope = testScope({ tasks: settings, ...config }, files)
  const choice = scope.use(sandboxChoice)
  const sandbox = await Sandbox.start(await choice.choose(), choice.spec)
  onTestFinished(() => sandbox.close())
  const run = (script: string, options?: Parameters<typeof runCommand>[2]) => runCommand(sandbox, script, options)
  return { scope, sandbox, settings: choice.spec.settings, run }
}

export const shell = (command: string, rest = {}) => toolCall('shell', { command, ...rest })
const isTaskRequest = ({ system }: ModelRequest) => system.includes('Linux 沙箱')

/**
 * Gives the chat and its tasks a script each, since their requests interleave.
 * `work` and `talk` queue answers; `worked` and `talked` hold the requests.
 */
export function splitModel(model: ModelServer) {
  const [forTasks, forChat]: [Answer[], Answer[]] = [[], []]
  const [worked, talked]: [ModelRequest[], ModelRequest[]] = [[], []]
  model.otherwise = (request) => {
    const [queue, heard] = isTaskRequest(request) ? [forTasks, worked] : [forChat, talked]
    heard.push(request)
    const next = queue.shift() ?? '好的'
    return typeof next === 'function' ? next(request) : next
  }
  return {
    work: (...steps: Answer[]) => forTasks.push(...steps),
    talk: (...steps: Answer[]) => forChat.push(...steps),
    worked,
    talked,
  }
}

/** The host under bubblewrap, where 20003 has been granted `delegate` in the first group. */
export async function taskChat({ config = {}, ...options }: ChatOptions = {}) {
  const chat = await testChat({
    ...options,
    config: {
      groups: { 300001: { grants: { 20003: ['delegate'] } }, 300002: {} },
      ...config,
      tasks: { sandbox: 'bubblewrap', ...config.tasks },
    },
  })
  const store = chat.account.use(tasks)
  return {
    ...chat,
    ...splitModel(chat.model),
    store,
    delegate: (caller?: Caller, args = {}) =>
      chat.run('delegate', { goal: '汇总', deliverable: '一份文件', ...args }, caller),
    async reaches(id: number, status: string) {
      await chat.until(() => store.find(id)?.status === status)
      return store.find(id)
    },
  }
}
