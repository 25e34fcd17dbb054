import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'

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

const folderOf = (path: string) => path.split(sep)[0] ?? ''
const layerOf = (path: string) => LAYERS.findIndex((row) => row.includes(folderOf(path)))

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((path) =>
  /(?<!\.test)\.ts$/.test(path),
)
const violations = sources.flatMap((source) => {
  if (layerOf(source) < 0) return [`src/${source} belongs to no layer`]
  return [...readFileSync(join('src', source), 'utf8').matchAll(/(?:from|import)\s*\(?\s*['`](\.[^'`]+)['`]/g)]
    .map(([, specifier = '']) => join(dirname(source), specifier))
    .filter((target) => target !== join('..', 'package.json'))
    .filter((target) => folderOf(target) !== folderOf(source) && layerOf(target) <= layerOf(source))
    .map((target) => `src/${source} imports src/${target}, which is not below it`)
})

console.log(violations.join('\n') || `Imports point downward in ${sources.length} files.`)
process.exitCode = violations.length > 0 ? 1 : 0
