import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads'
import variant from '@jitl/quickjs-singlefile-mjs-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core'
import { MINUTE, zoneOffset } from '../../core/time.ts'
import { SCRIPT_MEMORY_BYTES, type ScriptChannels, type ScriptJob, type ScriptMessage } from './protocol.ts'

// Node's types leave it out, and the DOM's would bring in much else.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => object }

const WASM_PAGE_BYTES = 65_536
const STACK_BYTES = 256 * 1024

/** Runs inside QuickJS. Calls block, so a script works with or without `await`. */
const PRELUDE = `(bridge, now) => {
  const RealDate = Date
  globalThis.Date = class extends RealDate {
    constructor(...parts) { super(...(parts.length > 0 ? parts : [now])) }
    static now() { return now }
  }
  let seed = now % 2147483646 + 1
  Math.random = () => ((seed = (seed * 48271) % 2147483647) - 1) / 2147483646
  const asList = (value) => Array.isArray(value?.items) && 'next_offset' in value
    ? Object.defineProperties(value.items, { items: { value: value.items }, total: { value: value.total } })
    : value
  globalThis.tools = new Proxy({}, { get: (_, name) => (args = {}) => {
    const { value, error, kind } = JSON.parse(bridge(String(name), JSON.stringify(args)))
    if (error) throw Object.assign(new Error(error), { kind })
    return asList(value)
  } })
  const plain = (_, value) => value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value] : value
  return async (script) => JSON.stringify(await script(), plain)
}`

const { replies, bell } = workerData as ScriptChannels
const report = (message: ScriptMessage) => parentPort?.postMessage(message)

// QuickJS's own limit does not count every allocation, so the memory under it is bounded too.
const pages = SCRIPT_MEMORY_BYTES / WASM_PAGE_BYTES
const wasmMemory = new WebAssembly.Memory({ initial: pages / 4, maximum: pages * 2 })
const quickjs = await newQuickJSWASMModuleFromVariant(newVariant(variant as never, { wasmMemory }))

function callTool(name: string, args: string): string {
  Atomics.store(bell, 0, 0)
  report({ type: 'call', name, args })
  Atomics.wait(bell, 0, 0)
  return receiveMessageOnPort(replies)?.message
}

function run({ code, now, timezone }: ScriptJob): ScriptMessage {
  // QuickJS learns local time from this thread's `Date`, and a thread cannot have a `TZ` of its own.
  Date.prototype.getTimezoneOffset = function (this: Date) {
    return Number.isNaN(+this) ? Number.NaN : -zoneOffset(this, timezone) / MINUTE
  }
  const vm = quickjs.newContext()
  vm.runtime.setMemoryLimit(SCRIPT_MEMORY_BYTES)
  vm.runtime.setMaxStackSize(STACK_BYTES)
  const handles: { dispose(): void }[] = []
  const hold = <Handle extends { dispose(): void }>(handle: Handle) => {
    handles.push(handle)
    return handle
  }
  try {
    const bridge = hold(
      vm.newFunction('bridge', (name, args) => vm.newString(callTool(vm.getString(name), vm.getString(args)))),
    )
    const setUp = hold(vm.evalCode(PRELUDE, 'prelude').unwrap())
    const start = hold(vm.callFunction(setUp, vm.undefined, bridge, hold(vm.newNumber(now))).unwrap())
    const script = hold(vm.evalCode(`async () => {${code}\n}`, 'script'))
    if (script.error) return thrown(vm.dump(script.error))
    const running = hold(vm.callFunction(start, vm.undefined, script.value).unwrap())
    hold(vm.runtime.executePendingJobs())

    const state = vm.getPromiseState(running)
    if (state.type === 'fulfilled') return { type: 'returned', json: vm.dump(hold(state.value)) }
    return thrown(state.type === 'rejected' ? vm.dump(hold(state.error)) : '脚本在等一个永远不会完成的 Promise')
  } finally {
    for (const handle of handles) handle.dispose()
    vm.dispose()
  }
}

function thrown(
  error: { name?: string; message?: string; stack?: string; kind?: string } | string | null,
): ScriptMessage {
  // Out of memory, QuickJS cannot even make the error.
  if (error === null || (typeof error === 'object' && error.message === 'out of memory')) {
    return { type: 'threw', message: '内存超过了上限', kind: 'limit' }
  }
  if (typeof error !== 'object') return { type: 'threw', message: String(error), kind: undefined }
  const line = /script:(\d+)/.exec(error.stack ?? '')?.[1]
  const message = error.kind ? error.message : `${error.name ?? 'Error'}: ${error.message ?? JSON.stringify(error)}`
  return { type: 'threw', message: `${line ? `第 ${line} 行：` : ''}${message}`, kind: error.kind }
}

parentPort?.on('message', (job: ScriptJob) => {
  report({ type: 'started' })
  report(run(job))
})
