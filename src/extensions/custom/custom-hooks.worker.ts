import { existsSync, writeSync } from 'node:fs'
import type { LoadHook, ResolveHook } from 'node:module'
import { fileURLToPath } from 'node:url'
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads'
import { readTextFile } from '../../core/text-file.ts'
import type { ModuleCopy, Modules, Setup } from './protocol.ts'

// Module hooks of a tool's process. Node runs them on a thread of their own.

const WATCH_INTERVAL_MS = 100
const fromGuest = (name: string) =>
  `data:text/javascript,${encodeURIComponent(`export const { ${name} } = globalThis[Symbol.for('baibao')]; export default ${name}`)}`

const modules = new Map<string, ModuleCopy>()
let setup: Setup
let port: MessagePort

export function initialize(data: Setup & { port: MessagePort }): void {
  setup = data
  port = data.port
  // This thread keeps running while a tool spins, and sees buffers, which no heap limit counts.
  setInterval(() => {
    const isBloated = process.memoryUsage.rss() > setup.memoryBytes
    if (isBloated) writeSync(2, '\nout of memory\n')
    if (isBloated || process.ppid !== setup.hostPid) process.kill(process.pid, 'SIGKILL')
  }, WATCH_INTERVAL_MS)
}

function record(url: string, copy: ModuleCopy): void {
  modules.set(url, copy)
  port.postMessage([url, copy])
}

export const resolve: ResolveHook = (specifier, context, next) => {
  for (let given = receiveMessageOnPort(port); given; given = receiveMessageOnPort(port)) {
    for (const [url, copy] of Object.entries(given.message as Modules)) if (!modules.has(url)) record(url, copy)
  }
  const at = (url: string) => ({ url, shortCircuit: true })
  if (modules.has(specifier)) return at(specifier)
  if (specifier === 'baibao') return at(setup.libraryUrl)
  const { parentURL = '' } = context
  const parent = modules.get(parentURL)
  if (!parent || !/^\.\.?\//.test(specifier)) return next(specifier, context)
  if (specifier.endsWith('/src/mcp/BuiltinMcpServer.js')) return at(fromGuest('getBuiltinToolContext'))
  if (specifier.endsWith('/CustomTool.js')) return at(fromGuest('CustomTool'))

  const { href } = new URL(specifier, parentURL)
  const spellings = [href, href.replace(/\.js$/, '.ts'), `${href}.ts`, `${href}.js`].filter((url) =>
    /\.(m?[jt]s|json)$/.test(url),
  )
  const url = spellings.find((each) => modules.get(each)?.text != null || existsSync(new URL(each)))
  if (specifier.includes('node_modules/') || (!url && spellings[0] !== href)) return next(specifier, context)
  if (!parent.imports.includes(url ?? href)) record(parentURL, { ...parent, imports: [...parent.imports, url ?? href] })
  // A file that is missing or unreadable is noted too, so that mending it brings a reload.
  if (!modules.has(url ?? href)) record(url ?? href, { text: null, imports: [] })
  if (!url) return next(specifier, context)
  if (modules.get(url)?.text === null) record(url, { text: readTextFile(fileURLToPath(url)), imports: [] })
  return at(url)
}

/** The operator's files are ES modules, whatever a `package.json` above them says. */
export const load: LoadHook = async (url, context, next) => {
  const text = modules.get(url)?.text
  if (typeof text !== 'string') return next(url, context)
  if (url.endsWith('.json')) return { format: 'json', source: text, shortCircuit: true }
  const source = url.endsWith('ts') ? (await import('./guest/without-types.ts')).withoutTypes(text, url) : text
  return { format: 'module', source, shortCircuit: true }
}
