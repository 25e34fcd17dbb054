import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path/posix'
import { violationsOf } from './import-rules.ts'

/** A folder may import only from rows below its own. */
const LAYERS = [
  ['index.ts', 'cli'],
  ['host'],
  ['doors'],
  ['features'],
  ['extensions'],
  ['runtime'],
  ['conversation', 'audit', 'qq-web'],
  ['history', 'media'],
  ['activity', 'extract', 'files', 'time-phrases'],
  ['qq'],
  ['net'],
  ['agent', 'retrieval'],
  ['llm'],
  ['store'],
  ['core'],
]

/** Static, dynamic and type-only imports all count. Tests may import anything. */
function importsOf(file: string): string[] {
  return [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from|import)\s*\(?\s*['`](\.[^'`]+)['`]/g)]
    .map(([, specifier = '']) => join(dirname(file), specifier))
    .filter((target) => target !== '../package.json')
}

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /(?<!\.test)\.ts$/.test(path))
const violations = violationsOf(new Map(files.map((file) => [file, importsOf(file)])), LAYERS)

console.log(violations.join('\n') || `Imports point downward, with no circle, in ${files.length} files.`)
process.exitCode = violations.length > 0 ? 1 : 0
