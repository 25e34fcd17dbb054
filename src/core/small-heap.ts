import { setFlagsFromString } from 'node:v8'

/**
 * V8's defaults suit a busy server: after a rush it holds some 28 MB that a mostly idle host never uses again.
 * This is baibao's only V8 flag. It is read as the heap grows, so it can be set while running.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--optimize-for-size')
}
