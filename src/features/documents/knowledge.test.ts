import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { GROUP, MEMBER, OTHER_GROUP, testChat } from '../../../test/support/chat.ts'
import { docxOf } from '../../../test/support/office.ts'
import { pdfOf } from '../../../test/support/pdf.ts'
import { catalogue } from './catalogue.ts'
import { openIndex } from './index-file.ts'
import { passagesOf } from './passages.ts'

const RULES = '# 群规\n\n## 广告\n\n发广告的禁言三天。\n\n## 宠物\n\n欢迎晒猫。Posting photos of an RTX4090 is fine.\n'
const SLOW = 30_000
const inGroup = (groupId) => speaker(MEMBER, { groupId })

test(
  'each format answers with the passage and where it stands',
  async () => {
    const long = Array.from({ length: 900 }, (_, index) => `第${index}条：照章办事😀。`).join('\n')
    const { run, text } = await testApp({
      files: {
        'data/knowledge/群规.md': RULES,
        'data/knowledge/章程.txt': long,
        'data/knowledge/手册.pdf': pdfOf([['封面'], ['保修期为两年']]),
        'data/knowledge/须知.docx': await docxOf({
          heading: '报销',
          text: '发票要在月底前交',
          row: ['打车', '五十元'],
        }),
      },
    })
    const best = async (query) => (await run('knowledge', { query })).items[0]
    expect(await text('knowledge', { query: '发广告会怎么样' })).toContain(
      '[群规.md · 群规 > 广告 · 第 1 行 · offset=0]',
    )
    for (const query of ['猫', 'photo post', '４０９０'])
      expect(await best(query)).toMatchObject({ heading: '群规 > 宠物', line: 7 })
    expect(await best('保修期')).toMatchObject({ filename: '手册.pdf', page: 2, text: '保修期为两年' })
    expect(await best('打车')).toMatchObject({ heading: '报销', text: expect.stringContaining('|打车|五十元|') })
    expect(await text('knowledge', { query: '"量子" OR *' })).toBe('没有找到相关内容')
    expect(await text('knowledge', { query: '广告', offset: 5 })).toBe('共 1 段，offset=5 之后没有了')
    expect((await run('knowledge', { query: '广告', filename: '手册.pdf' })).total).toBe(0)
    const { offset } = await best('第777条')
    expect((await run('knowledge', { filename: '章程.txt', offset })).text.slice(0, 600)).toContain('第777条')
    let [whole, next] = ['', 0]
    while (next !== null) {
      const piece = await run('knowledge', { filename: '章程.txt', offset: next })
      whole += piece.text
      next = piece.next_offset
    }
    expect(whole).toBe(long)
  },
  SLOW,
)

test(
  'a chat reads its own documents, the shared ones and its persona’s, and no others',
  async () => {
    const { run, text } = await testApp({
      config: { groups: { [GROUP]: { persona: 'cat' } } },
      files: {
        'data/knowledge/all.md': '口令是芝麻',
        [`data/knowledge/${GROUP}/内部/a.md`]: '口令是苹果',
        [`data/knowledge/${OTHER_GROUP}/b.md`]: '口令是香蕉',
        [`data/knowledge/${OTHER_GROUP} 备份/c.md`]: '口令是樱桃',
        'data/personas/cat/persona.yaml': 'name: 猫',
        'data/personas/cat/knowledge/d.md': '口令是鱼干',
      },
    })
    const found = async (args, caller?) =>
      (await run('knowledge', { query: '口令', ...args }, caller)).items.map(({ filename }) => filename).sort()
    expect(await found({ group_id: OTHER_GROUP })).toEqual([`${OTHER_GROUP}/b.md`, 'all.md'])
    expect(await found({}, inGroup(GROUP))).toEqual([`${GROUP}/内部/a.md`, 'all.md', 'persona/d.md'])
    expect(await found({ scope: 'persona' }, inGroup(GROUP))).toEqual(['persona/d.md'])
    expect(await found({}, inGroup(null))).toEqual(['all.md'])
    expect(await text('knowledge', { group_id: OTHER_GROUP }, inGroup(GROUP))).toContain('[失败:denied]')
    for (const filename of ['b.md', `${OTHER_GROUP}/b.md`, `../${OTHER_GROUP}/b.md`, '../../config.yaml']) {
      expect(await text('knowledge', { filename }, inGroup(GROUP))).toContain('[失败:param]')
    }
    expect(await text('knowledge')).toContain('备份 没有被使用')
    expect(await text('knowledge', {}, inGroup(GROUP))).not.toContain('备份')
  },
  SLOW,
)

test(
  'however it was saved it reads the same, or the message names the file and the cause',
  async () => {
    const crlf = RULES.replaceAll('\n', '\r\n')
    const utf16 = () => Buffer.from(`\ufeff${crlf}`, 'utf16le')
    const readable = { 'bom.md': `\ufeff${RULES}`, 'crlf.md': crlf, 'le.md': utf16(), 'be.md': utf16().swap16() }
    const unreadable = {
      'mixed.txt': Buffer.concat([Buffer.from(RULES), Buffer.from('c8baff0a', 'hex')]),
      'scan.pdf': pdfOf([[]]),
      'old.docx': '…',
      'a.rar': '…',
      'empty.md': '',
    }
    const files = Object.entries({ ...readable, ...unreadable }).map(([name, it]) => [`data/knowledge/${name}`, it])
    const { run, text } = await testApp({ files: Object.fromEntries(files) })
    for (const filename of Object.keys(readable)) expect((await run('knowledge', { filename })).text).toBe(RULES)
    expect(await text('knowledge', { filename: 'mixed.txt' })).toMatch(/^\[失败:config] mixed.txt.*编码/)
    const answer = await text('knowledge', { query: '广告' })
    for (const note of [/mixed.txt.*编码/, /scan.pdf.*扫描件/, /old.docx.*损坏/, /a.rar.*不支持/, /empty.md.*没有文字/])
      expect(answer).toMatch(note)
  },
  SLOW,
)

test(
  'without a host, a change shows at the next use, and an empty home gets no index',
  async () => {
    const { text, home, root } = await testApp()
    expect(await text('knowledge', { query: '开会' })).toContain('还没有资料')
    expect(existsSync(root.use(catalogue).indexFile)).toBe(false)
    mkdirSync(join(home, 'data/knowledge'), { recursive: true })
    for (const day of ['周一', '下周二']) {
      writeFileSync(join(home, 'data/knowledge/a.md'), `${day}开会`)
      expect(await text('knowledge', { query: '开会' })).toBe(`[a.md · 第 1 行 · offset=0]\n${day}开会`)
    }
    rmSync(join(home, 'data/knowledge/a.md'))
    expect(await text('knowledge', { query: '开会' })).not.toContain('周二')
  },
  SLOW,
)

test(
  'the host indexes a change unasked, and tells that chat’s turns of the file',
  async () => {
    const { home, root, ask, model } = await testChat()
    const folder = join(home, 'data/knowledge', String(GROUP))
    const db = openIndex(root.use(catalogue).indexFile)
    const indexed = () => expect.poll(() => db.all('SELECT path FROM documents').length, { timeout: SLOW })
    mkdirSync(folder)
    writeFileSync(join(folder, '群规.md'), RULES)
    await indexed().toBe(1)
    await ask(MEMBER, '你好')
    await ask(MEMBER, '你好', [], OTHER_GROUP)
    expect(model.requests.map(({ last }) => last.includes('群规.md'))).toEqual([true, false])
    rmSync(folder, { recursive: true })
    await indexed().toBe(0)
    db.close()
  },
  SLOW,
)

test('passages add up to the text', () => {
  const part = fc.constantFrom(
    '# 标题\n',
    '## 小节\n',
    '```\n',
    '\n',
    ' ',
    '😀',
    '一句话。',
    '长'.repeat(250),
    'word '.repeat(70),
  )
  const addsUp = fc.property(fc.array(part, { maxLength: 40, size: 'max' }), (parts) => {
    const whole = parts.join('')
    const passages = [...passagesOf(whole, true)]
    expect(passages.map(({ text }) => text).join('')).toBe(whole)
    expect(passages.every(({ start, text }) => whole.startsWith(text, start))).toBe(true)
  })
  fc.assert(addsUp, { seed: 1, numRuns: 200 })
})
