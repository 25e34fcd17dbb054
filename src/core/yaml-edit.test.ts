import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { YamlFile } from './yaml.ts'
import { editYaml } from './yaml-edit.ts'

const edited = (text, ...pairs) =>
  editYaml(
    new YamlFile(text, 'config.yaml'),
    pairs.map(([path, value]) => ({ path, value })),
  )

const WRITTEN = `# 我的配置

owners: # 主人
  # 大号
  - 10001 # 我
  - 10002 # 小号
onebot:
  # 家里的
  - ws_url: ws://a # 内网
    # access_token: old
  # 云上的
  - ws_url: ws://b

providers:
  main:
    prompt: | # 多行
      # 不是注释
    # api_key: old
groups:
  300002: # 二群
  # 300003: {}
# 完
`

test('comments stay with their entries, and go only with them', () => {
  expect(edited(WRITTEN)).toBe(WRITTEN)
  expect(edited(WRITTEN, [['groups', '300002', 'persona'], 'cat'])).toContain(
    'groups:\n  300002: # 二群\n    persona: cat\n  # 300003: {}\n# 完\n',
  )
  expect(edited(WRITTEN, [['owners'], [10002, 10003]])).toContain('owners: # 主人\n  - 10002 # 小号\n  - 10003\nonebot')
  expect(edited(WRITTEN, [['onebot', 0], undefined])).toContain('onebot:\n  # 云上的\n  - ws_url: ws://b\n\nproviders')
  expect(edited(WRITTEN, [['providers', 'other'], { a: 1 }])).toContain('    # api_key: old\n  other:\n    a: 1\n')
  expect(edited(WRITTEN, [['owners'], undefined])).toMatch(/^# 我的配置\n/)
  expect(edited('a: [\n  1, # 一\n  2 # 二\n] # 完\n', [['a'], [2, 3]])).toBe('a: # 完\n  - 2 # 二\n  - 3\n')
  expect(edited('prompt: 写 #周报 # 注\n', [['a'], 1])).toBe('prompt: "写 #周报" # 注\na: 1\n')
  expect(edited('# 只有注释\n', [['a'], 1])).toBe('# 只有注释\n\na: 1\n')
})

const flags = { above: fc.boolean(), beside: fc.boolean(), blank: fc.boolean(), tail: fc.boolean() }
const { tree } = fc.letrec((tie) => ({
  tree: fc.record({
    ...flags,
    kind: fc.constantFrom('map', 'map', 'list', 'flow', 'text', 'empty', 'block'),
    children: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('tree'), { minLength: 1, maxLength: 3 })),
  }),
}))

/** Every entry has a name of its own, and every comment says whose it is. */
function write(trees, step) {
  let count = 0
  const entry = ({ above, beside, blank, tail, kind, children }, indent, isItem = false) => {
    const name = `n${count++}_`
    const note = beside ? ` # beside ${name}` : ''
    const lead = [...(blank ? [''] : []), ...(above ? [`${indent}# above ${name}`] : [])]
    if (isItem) return [...lead, `${indent}- ${name}${note}`]
    const value = { flow: ' [1, 2]', text: ' "a # b"', block: ' |' }[kind] ?? ''
    const nests = ['map', 'list'].includes(kind) && children.length > 0
    const inner = nests ? children.flatMap((child) => entry(child, indent + step, kind === 'list')) : []
    const end = kind === 'block' ? [`${indent}${step}# words`] : nests && tail ? [`${indent}${step}# in ${name}`] : []
    return [...lead, `${indent}${name}:${value}${note}`, ...inner, ...end]
  }
  return `${trees.flatMap((each) => entry(each, '')).join('\n')}\n`
}

const pathsOf = (value, path = []) =>
  value && typeof value === 'object'
    ? Object.keys(value)
        .map((key) => (Array.isArray(value) ? Number(key) : key))
        .flatMap((key) => [[...path, key], ...pathsOf(value[key], [...path, key])])
    : []

/** Makes one edit to the plain value, and returns it. */
function change(values, [at, how], fresh) {
  const paths = pathsOf(values)
  const path = paths[at % paths.length] ?? [fresh]
  const holder = path.slice(0, -1).reduce((value, key) => value[key], values)
  const [key, old] = [path.at(-1), holder[path.at(-1)]]
  if (Array.isArray(holder)) {
    holder.splice(key, 1)
    return [path, undefined]
  }
  if (how === 'remove') {
    delete holder[key]
    return [path, undefined]
  }
  const isMap = old && typeof old === 'object' && !Array.isArray(old)
  if (how === 'add' && !Array.isArray(old)) {
    holder[key] = { ...(isMap && old), [fresh]: { x: 1 } }
    return [[...path, fresh], { x: 1 }]
  }
  if (Array.isArray(old)) holder[key] = how === 'add' ? [...old, fresh] : [fresh, ...old.slice(1).reverse()]
  else holder[key] = isMap ? { ...old, [fresh]: 1 } : how === 'set' ? 'two\nlines' : [fresh]
  return [path, structuredClone(holder[key])]
}

test('no series of edits loses a comment or moves it to another entry', () => {
  const steps = fc.array(fc.tuple(fc.nat(), fc.constantFrom('remove', 'add', 'set', 'list')), { maxLength: 5 })
  const files = fc.array(tree, { minLength: 1, maxLength: 4 })
  const property = fc.property(files, fc.constantFrom('  ', '    '), steps, (trees, step, changes) => {
    const original = write(trees, step)
    const values = parse(original)
    const text = changes.reduce((now, each, index) => edited(now, change(values, each, `new${index}`)), original)
    expect(parse(text)).toEqual(values)

    const commentsIn = (source) => [...source.matchAll(/# (above|beside|in) (n\d+_)/g)]
    const stay = commentsIn(original).filter(([, , name]) => JSON.stringify(values).includes(name))
    expect(commentsIn(text).map(String).sort()).toEqual(stay.map(String).sort())
    const lines = text.split('\n')
    for (const [comment, place, name] of stay) {
      const at = lines.findIndex((line) => line.includes(comment))
      const isOuter = (line) => /^ *[^ #]/.test(line) && line.search(/\S/) < lines[at].search(/\S/)
      const own = { beside: lines[at], above: lines[at + 1], in: lines.slice(0, at).findLast(isOuter) }[place]
      expect(own?.split('#')[0], text).toContain(name)
    }
  })
  fc.assert(property, { seed: 21, numRuns: 300 })
})
