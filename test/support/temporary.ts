import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { releaseDatabaseFiles } from '../../src/store/release.ts'

export type Files = Record<string, string | Uint8Array>

/** A folder holding `files` (relative path to content), removed when the test ends. */
export function temporaryFolder(files: Files = {}) {
  // The temporary folder is behind a link on macOS, and has a short name on Windows.
  const folder = mkdtempSync(join(realpathSync.native(tmpdir()), 'baibao-'))
  onTestFinished(async () => {
    if (process.platform === 'win32') await releaseDatabaseFiles()
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  })
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return folder
}
