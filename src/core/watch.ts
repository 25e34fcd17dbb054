import { mkdirSync } from 'node:fs'
import { logger } from './log.ts'
import type { Scope } from './scope.ts'

const SETTLE_MS = 50

export interface WatchOptions {
  /** How many levels of folders to look into. All of them by default. */
  depth?: number
  ignored?(path: string): boolean
  /** Reports sooner. Only for a listener that can cope with a half-written file. */
  hasty?: boolean
}

/** Called with the paths that were added, changed or removed, once they have stopped changing. */
export type ChangeListener = (paths: string[]) => unknown

/** Watches a file, which need not exist yet, until the scope closes. Resolves once no change can be missed. */
export async function watchFile(scope: Scope, path: string, onChange: ChangeListener, options: WatchOptions = {}) {
  const log = scope.use(logger)
  const changed = new Set<string>()
  const closing = new AbortController()
  let timer: NodeJS.Timeout | undefined
  scope.onClose(() => closing.abort())
  const { watch } = await import('chokidar')
  if (closing.signal.aborted) return

  async function report(): Promise<void> {
    const paths = [...changed]
    changed.clear()
    try {
      await onChange(paths)
    } catch (error) {
      log.error(`${path} 的修改没有生效`, error)
    }
  }

  // Editors empty a file before they write it, so wait until its size has settled.
  const { hasty, ...reach } = options
  const awaitWriteFinish = { stabilityThreshold: hasty ? 20 : 100, pollInterval: hasty ? 10 : 25 }
  const watcher = watch(path, { ...reach, ignoreInitial: true, awaitWriteFinish })
  watcher.on('all', (_event, changedPath) => {
    changed.add(changedPath)
    clearTimeout(timer)
    timer = setTimeout(report, hasty ? 5 : SETTLE_MS)
  })
  watcher.on('error', (error) => log.warn(`无法监视 ${path}，修改后需要重启`, error))
  await new Promise<void>((resolve) => {
    watcher.once('ready', resolve)
    scope.onClose(() => {
      resolve()
      clearTimeout(timer)
      return watcher.close()
    })
  })
}

/** The same for everything in a folder, which is created if it is missing. */
export function watchFolder(scope: Scope, folder: string, onChange: ChangeListener, options?: WatchOptions) {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return watchFile(scope, folder, onChange, options)
}
