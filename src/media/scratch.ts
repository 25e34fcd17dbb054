import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { folders } from '../core/home.ts'
import type { Scope } from '../core/scope.ts'
import { DAY } from '../core/time.ts'

const PREFIX = 'baibao-scratch-'

/**
 * Lends a folder for the length of `work`. By default it is in the home, since the system's temporary folder is often
 * held in memory. What a killed process left behind goes a day later.
 */
export async function withScratch<T>(scope: Scope, work: (folder: string) => Promise<T>, within?: string): Promise<T> {
  const parent = within ?? join(scope.use(folders).state, 'cache', 'scratch')
  await mkdir(parent, { recursive: true })
  for (const name of await readdir(parent)) {
    const path = join(parent, name)
    const found = name.startsWith(PREFIX) && (await stat(path).catch(() => undefined))
    if (found && found.mtimeMs < Date.now() - DAY) await rm(path, { recursive: true, force: true })
  }
  const folder = await mkdtemp(join(parent, PREFIX))
  try {
    return await work(folder)
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
