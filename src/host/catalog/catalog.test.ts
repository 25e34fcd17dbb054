import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { catalog } from '../../../test/support/catalog.ts'
import { irmiaTools } from '../../extensions/imitations/irmia/tools.ts'
import { Registry } from '../../runtime/registry.ts'

const irmia = [...irmiaTools(catalog).values()]
const formsOf = ({ name, forms }) => [
  ...forms,
  ...irmia.filter(({ entry }) => entry.name === name).map(({ form }) => form),
]
const forms = catalog.entries.flatMap(formsOf)
const snapshotOf = ({ module, name }) => `${module.split('/')[0]}/__snapshots__/${name}.jsonl`
const offenders = (items, isWrong) => items.filter(isWrong).map(({ name }) => name)

function* nestedSchemas(schema) {
  yield schema
  const { properties = {}, items, anyOf = [], additionalProperties } = schema
  for (const nested of [...Object.values(properties), items, ...anyOf, additionalProperties]) {
    if (typeof nested === 'object') yield* nestedSchemas(nested)
  }
}

describe('every tool', () => {
  test('has names that clash with no other and that every provider takes', () => {
    expect(() => new Registry(catalog)).not.toThrow()
    expect(() => new Registry({ entries: [...catalog.entries, catalog.entries[0]] })).toThrow('重复')
    expect(offenders(forms, ({ name }) => !/^[a-z][a-z0-9_]{1,63}$/.test(name))).toEqual([])
  })

  test('has a short Chinese description, and keywords in both languages', () => {
    const isChinese = (text) => /\p{Script=Han}/u.test(text)
    expect(offenders(forms, ({ description }) => !isChinese(description) || description.length > 120)).toEqual([])
    expect(
      offenders(catalog.entries, ({ keywords }) => !keywords.some(isChinese) || keywords.every(isChinese)),
    ).toEqual([])
  })

  test('that is locked or reaches local files is the owner’s', () => {
    const isGuarded = ({ traits }) => traits.some((trait) => ['locked', 'credential', 'local files'].includes(trait))
    expect(offenders(catalog.entries, (entry) => isGuarded(entry) && entry.role !== 'owner')).toEqual([])
  })

  test('has a schema within what all providers accept', () => {
    const refused = ['$ref', '$defs', 'oneOf', 'allOf', 'not', 'examples', 'prefixItems', 'exclusiveMinimum']
    const isUnportable = (schema) =>
      refused.some((keyword) => keyword in schema) ||
      Array.isArray(schema.type) ||
      (schema.type === 'array' && !schema.items) ||
      (schema.anyOf && schema.type) ||
      Object.keys(schema.properties ?? {}).some((key) => !/^[A-Za-z_]\w{0,63}$/.test(key)) ||
      (schema.required ?? []).some((key) => !(key in schema.properties))
    expect(offenders(forms, ({ schema }) => schema.type !== 'object' || !schema.properties)).toEqual([])
    expect(offenders(forms, ({ schema }) => [...nestedSchemas(schema)].some(isUnportable))).toEqual([])
  })

  test('matches the snapshot of its public schema', async () => {
    for (const entry of catalog.entries) {
      const { effect, role, traits } = entry
      const lines = [
        { effect, role, traits },
        ...formsOf(entry).map(({ name, category, schema }) => ({ name, category, schema })),
      ]
      await expect(`${lines.map((line) => JSON.stringify(line)).join('\n')}\n`).toMatchFileSnapshot(
        `../../features/${snapshotOf(entry)}`,
      )
    }
    const snapshots = readdirSync(new URL('../../features', import.meta.url), { recursive: true })
      .map((path) => path.replaceAll('\\', '/'))
      .filter((path) => path.endsWith('.jsonl'))
    expect(snapshots.filter((path) => !catalog.entries.map(snapshotOf).includes(path))).toEqual([])
  })
})
