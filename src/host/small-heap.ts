import { setFlagsFromString } from 'node:v8'

/**
 * V8's defaults suit a busy server: after a rush it holds tens of megabytes that a mostly idle host never uses again.
 * These are read as the heap grows and as WebAssembly (the HTTP parser) compiles, so they can be set while running.
 */
const FLAGS = ['--optimize-for-size', '--semi-space-growth-factor=1', '--no-wasm-dynamic-tiering', '--no-wasm-tier-up']

export function keepHeapSmall(): void {
  for (const flag of FLAGS) setFlagsFromString(flag)
}
