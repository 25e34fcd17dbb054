import { register } from 'node:module'
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads'
import { contextFor, installGlobals } from '../imitations/chatai/context.ts'
import { prefetch } from '../imitations/yunzai/bot.ts'
import { failCurrentCall, receiveAnswer, runCall, send, toThrown } from './guest/calls.ts'
import { installGuardedFetch } from './guest/context.ts'
import { type GuestTool, toolsOf } from './guest/forms.ts'
import type { Modules, Setup, ToGuest } from './protocol.ts'

// A tool's process. It loads files as it is told to, and runs the tools of the last one, a call at a time.

const setup: Setup = JSON.parse(process.argv[2] ?? '')
const { port1: hooks, port2: port } = new MessageChannel()
register(setup.hooksUrl, { data: { ...setup, port }, transferList: [port] })
installGuardedFetch()
installGlobals()
process.chdir(setup.home)
process.env.TZ = setup.timezone

const known: Modules = {}
let tools: GuestTool[] = []
/** All the text of the loaded file and of what it imports. */
let source = ''
let loadError: unknown
let reportImports = () => {}

const exit = process.exit
process.exit = (code) => {
  const error = new Error(`工具调用了 process.exit(${code ?? ''})`)
  failCurrentCall(error)
  throw error
}
process.on('disconnect', () => exit())
process.on('uncaughtException', failCurrentCall).on('unhandledRejection', failCurrentCall)

function modulesBehind(entry: string): Modules {
  for (let seen = receiveMessageOnPort(hooks); seen; seen = receiveMessageOnPort(hooks)) {
    known[seen.message[0]] = seen.message[1]
  }
  const urls = new Set([entry])
  for (const url of urls) for (const imported of known[url]?.imports ?? []) urls.add(imported)
  return Object.fromEntries(Object.entries(known).filter(([url]) => urls.has(url)))
}

async function load(url: string, given: Modules): Promise<void> {
  hooks.postMessage(given)
  try {
    const exported = await import(url)
    const modules = modulesBehind(url)
    source = Object.values(modules)
      .map(({ text }) => text)
      .join('\n')
    tools = toolsOf(exported)
    let reported = Object.keys(modules).length
    reportImports = () => {
      const now = modulesBehind(url)
      if (Object.keys(now).length > reported) send({ type: 'imported', modules: now })
      reported = Object.keys(now).length
    }
    send({ type: 'loaded', modules, tools: tools.map(({ spec }) => spec) })
  } catch (error) {
    loadError = error
    const isSyntaxError = error instanceof SyntaxError
    send({ type: 'loaded', modules: modulesBehind(url), error: toThrown(error), isSyntaxError })
  }
}

process.on('message', (message: ToGuest) => {
  if (message.type === 'load') void load(message.url, message.modules)
  else if (message.type === 'answer') receiveAnswer(message)
  else if (message.type === 'die') {
    process.removeAllListeners('uncaughtException')
    throw loadError
  } else {
    void runCall(message.call, message.facts, async () => {
      const tool = tools.find(({ spec }) => spec.name === message.name)
      if (!tool) throw new Error('这次加载没有导出这个工具')
      await prefetch(source)
      return Promise.resolve(tool.run(message.args, contextFor(source))).finally(reportImports)
    })
  }
})
