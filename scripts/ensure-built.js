// Installs and builds whatever is missing or stale. Plain JavaScript, since it runs before anything is installed.
import { execSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
const newestIn = (folder) =>
  existsSync(folder)
    ? Math.max(...readdirSync(folder, { recursive: true }).map((path) => modified(join(folder, path))))
    : 0
const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {})

// Output goes to stderr, to leave stdout to the command that was asked for.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] })

// By versions, since a `git pull` may bring new dependencies to a finished install.
const isMissing = ([folder, { version, optional }]) =>
  folder && !optional && read(join(folder, 'package.json')).version !== version
if (
  !existsSync('node_modules/.package-lock.json') ||
  Object.entries(read('package-lock.json').packages).some(isMissing)
) {
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund')
}
const sources = Math.max(modified('package-lock.json'), ...['src', 'web', 'scripts'].map(newestIn))
if (modified('dist/THIRD-PARTY-LICENSES.txt') < sources) run('npm run build')
