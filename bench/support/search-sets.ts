import { readFileSync } from 'node:fs'
import { externalEntry } from '../../test/support/external-entry.ts'

export const readSet = (name) =>
  readFileSync(new URL(`../data/search-${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

export function externalTool({ name, description }) {
  const effect = /_(get|list|search|find|query|count)/.test(name) ? 'read' : 'write'
  return externalEntry(name, description, effect)
}

export const serves = (entry, { accept }) => entry.forms.some(({ name }) => accept.includes(name))
