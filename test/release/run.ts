import { exec, execFileSync } from 'node:child_process'
import { realpathSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { temporaryFolder } from '../support/temporary.ts'

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url))

/** This Node and the executables that `OTHER_NODES` lists as PATH would, oldest first. Each has npm beside it. */
export const NODES = [process.execPath, ...(process.env.OTHER_NODES ?? '').split(delimiter).filter(Boolean)]
  .map((path) => ({ path, major: Number.parseInt(String(execFileSync(path, ['-p', 'process.versions.node'])), 10) }))
  .sort((a, b) => a.major - b.major)

/** A user's shell on a machine with that Node, git and nothing else: no compiler, no make and no Python. */
export function shellWith(node) {
  const bin = temporaryFolder()
  for (const name of ['node', 'npm', 'npx']) symlinkSync(realpathSync(join(dirname(node.path), name)), join(bin, name))
  // git's own scripts use the last three.
  for (const name of ['sh', 'git', 'sed', 'basename', 'uname'])
    symlinkSync(String(execFileSync('sh', ['-c', `command -v ${name}`])).trim(), join(bin, name))

  // What `npm run` adds would point a nested npm back at this checkout.
  const left = /^(npm_(?!config_(registry|cafile))|NODE_ENV|NODE_NO_WARNINGS|VITEST|(NODE|CC|CXX|MAKE|PYTHON)$)/i
  const env = { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !left.test(name))), PATH: bin }
  return { env, run: (command, cwd) => promisify(exec)(command, { cwd, env, maxBuffer: 2 ** 26 }) }
}
