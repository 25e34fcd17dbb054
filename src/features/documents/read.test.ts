import { expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { GROUP, MEMBER, OTHER, OTHER_GROUP, testChat } from '../../../test/support/chat.ts'
import { carrying, fileServer, mediaApp, mediaHost } from '../../../test/support/media.ts'
import { modelServer, toolCall } from '../../../test/support/model-server.ts'
import { docxOf, packDocx, paragraph, pptxOf, run as words, xlsxOf } from '../../../test/support/office.ts'
import { pdfOf, SCAN } from '../../../test/support/pdf.ts'
import { history } from '../../history/history.ts'

const SLOW = 60_000
const inFolder = (folder, files) => Object.fromEntries(Object.entries(files).map(([name, it]) => [folder + name, it]))
const holding = (files, config = {}) => mediaApp({ files: inFolder('data/files/', files), config })

const numbered = (text, level) =>
  paragraph(words(text), `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>`)
const level = (index, format, text) =>
  `<w:lvl w:ilvl="${index}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`
const cell = (text, format = '') => `<w:tc><w:tcPr>${format}</w:tcPr>${paragraph(words(text))}</w:tc>`
const WORD = packDocx(
  [
    numbered(`会费`, 0),
    paragraph(
      `${words('50', '<w:strike/>')}<w:del>${words('40')}</w:del><w:ins>${words('30 元')}</w:ins>${words('暗', '<w:vanish/>')}`,
    ),
    numbered('上限', 0),
    numbered('人数', 1),
    paragraph(words('10') + words('3', '<w:vertAlign w:val="superscript"/>')),
    `<w:tbl><w:tr>${cell('组')}${cell('人')}</w:tr><w:tr>${cell('甲', '<w:vMerge w:val="restart"/>')}${cell('明')}</w:tr>`,
    `<w:tr>${cell('', '<w:vMerge/>')}${cell('红')}</w:tr></w:tbl>`,
  ].join(''),
  {
    numbering: `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '第%1条')}${level(1, 'chineseCounting', '（%2）')}
      </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
  },
)
const day = (format) => ({ value: 45356, format })
const LEDGER = xlsxOf(
  [
    ['三月账目'],
    [],
    ['组', '日期', '卡号', '金额', null, '占比'],
    [null, null, null, '收', '支'],
    [
      '甲',
      day(14),
      622202123456789,
      { value: 1234.5, format: '#,##0.00' },
      0.1 + 0.2,
      { value: 0.125, format: '0.0%' },
    ],
    [null, day('m"月"d"日"'), '110101199003071234', null, { value: 2469, formula: 'D5*2' }],
    ['暗', day(31)],
    ['乙', day(31), { value: 7, format: '000' }, 100, { value: '', formula: 'IF(D8,"",1)' }],
    ['合计', null, null, { formula: 'SUM(D5:D8)' }],
  ],
  { merges: ['A1:F1', 'A3:A4', 'D3:E3', 'A5:A6', 'D5:D6'], hiddenRow: 7 },
)
const PRICES = `品名,成本,售价\n${Array.from({ length: 900 }, (_, index) => `货${index},${index},${2 * index}`).join('\n')}\n荔枝,7,12`

test(
  'Word, Excel and PowerPoint read as they look, by every tool that reads',
  async () => {
    const slides = [
      '<a:r><a:t>开场</a:t></a:r>',
      '<a:r><a:t>m</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r>',
    ]
    const files = { 'a.docx': WORD, 'a.xlsx': LEDGER, 'a.pptx': pptxOf(slides) }
    const seen = {
      'a.docx': '第1条 会费\n\n~~50~~30 元\n\n第2条 上限\n  （一） 人数\n\n10³\n\n|组|人|\n|-|-|\n|甲|明|\n|甲|红|',
      'a.pptx': '[第 1 页]\n\n开场\n\n[第 2 页]\n\nm²',
      'a.xlsx': [
        '## 账目\n\n三月账目\n\n|组|日期|卡号|金额 收|金额 支|占比|\n|-|-|-|-|-|-|',
        '|甲|2024-03-05|622202123456789|1,234.50|0.3|12.5%|',
        '|甲|3月5日|110101199003071234|（并入上格）|2469||',
        '|乙|2024-03-05|007|100|||',
        '|合计|||=SUM(D5:D8)|||\n\n（另有 1 行被隐藏或筛掉，没有列出）',
      ].join('\n'),
    }
    const site = await fileServer(inFolder('/', files))
    const { run } = await mediaApp({
      files: { ...inFolder('data/files/', files), ...inFolder('data/knowledge/', files) },
    })
    for (const [name, text] of Object.entries(seen)) {
      expect(await run('read_document', { path: name })).toEqual({ name, text, next_offset: null })
      expect((await run('read_document', { url: `${site.url}/${name}` })).text).toBe(text)
      expect((await run('web_read', { url: `${site.url}/${name}` })).text).toBe(text)
      expect((await run('read_file', { file_path: name })).content).toBe(text)
      expect((await run('knowledge', { filename: name })).text).toBe(text)
    }
    const code = `const [{ rows, totals }] = tools.read_document({ path: 'a.xlsx' }).sheets
      return [rows.reduce((sum, row) => sum + row['金额 收'], 0), rows[1].日期, rows[0].占比, totals.length]`
    expect(await run('run_script', { code })).toEqual([1334.5, '2024-03-05', 0.125, 1])
  },
  SLOW,
)

test(
  'a table has its header on every page and in every hit, and a CSV reads the same however it was saved',
  async () => {
    const forms = {
      'clean.csv': '你好,b\n"1,5",2\n',
      'gbk.csv': Buffer.concat([Buffer.from('c4e3bac3', 'hex'), Buffer.from(';b\r\n;\r\n1,5; 2\r\n')]),
      'wide.tsv': Buffer.from('\ufeff你好\tb\t\n1,5\t2\t\n', 'utf16le'),
      'declared.csv': 'sep=|\n你好|b\n1,5|="2"',
    }
    const site = await fileServer({ '/p.csv': PRICES })
    const { run, text } = await mediaApp({
      files: {
        ...inFolder('data/files/', {
          ...forms,
          'bare.csv': '甲,5',
          'debts.csv': '欠\n−3\n¥-4\n-¥5',
          'p.csv': `价目表\n\n${PRICES}`,
        }),
        'data/knowledge/p.csv': PRICES,
      },
    })
    for (const path of Object.keys(forms)) {
      expect((await run('read_document', { path })).text).toBe('|你好|b|\n|-|-|\n|1,5|2|')
    }
    expect((await run('read_document', { path: 'bare.csv' })).text).toBe('|列1|列2|\n|-|-|\n|甲|5|')
    const code = `return tools.read_document({ path: 'debts.csv' }).sheets[0].rows.map((row) => row.欠)`
    expect(await run('run_script', { code })).toEqual([-3, -4, -5])
    const ways = {
      read_document: { path: 'p.csv' },
      web_read: { url: `${site.url}/p.csv` },
      knowledge: { filename: 'p.csv' },
    }
    for (const [tool, args] of Object.entries(ways)) {
      const parts = [await run(tool, args)]
      while (parts.at(-1).next_offset) parts.push(await run(tool, { ...args, offset: parts.at(-1).next_offset }))
      expect(parts.length).toBeGreaterThan(1)
      for (const part of parts) expect(part.text).toMatch(/^(价目表\n\n)?\|品名\|成本\|售价\|\n\|-\|-\|-\|\n\|货/)
      expect(parts.flatMap((part) => part.text.match(/^\|货\d+\|\d+\|\d+\|$/gm))).toHaveLength(900)
    }
    expect(await text('knowledge', { query: '荔枝' })).toMatch(/\|品名\|成本\|售价\|.*\|荔枝\|7\|12\|/s)
  },
  SLOW,
)

test(
  'what cannot be read names the cause',
  async () => {
    const old = (stream) => Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from(stream, 'utf16le')])
    const cases = {
      'old.doc': [old('WordDocument'), '旧版.*另存为'],
      'locked.xlsx': [old('EncryptedPackage'), '有密码'],
      'cut.docx': [WORD.subarray(0, 300), '损坏'],
      'open.csv': ['a,b\n1,2\n"3,4\n', '第 3 行的引号'],
      'scan.pdf': [pdfOf([SCAN]), '扫描件.*models.vision'],
      'empty.txt': ['', '没有读到文字'],
      'empty.pptx': [pptxOf([]), '没有读到文字'],
    }
    const { text } = await holding(Object.fromEntries(Object.entries(cases).map(([name, [bytes]]) => [name, bytes])))
    for (const [path, [, cause]] of Object.entries(cases)) {
      expect(await text('read_document', { path })).toMatch(new RegExp(`^\\[失败.*${cause}`, 's'))
    }
  },
  SLOW,
)

test(
  'scanned pages go to the vision model as the reader gets to them, and other pages do not',
  async () => {
    const model = await modelServer()
    model.otherwise = () => '抄'.repeat(200)
    const models = { providers: { main: model.provider() }, vision: ['main/scripted'] }
    const pages = [['封面'], ...Array.from({ length: 4 }, () => SCAN), ['封底']]
    const { run } = await holding({ 'a.pdf': pdfOf(pages) }, { models })
    const first = await run('read_document', { path: 'a.pdf' })
    expect(first.text).toMatch(/^封面(\n\n\[第 [234] 页，由看图模型识别]\n抄{200}){3}\n\n$/)
    expect(model.requests.map(({ raw }) => raw.includes('data:image/jpeg'))).toEqual([true, true, true])
    expect(await run('read_document', { path: 'a.pdf', offset: first.next_offset })).toMatchObject({
      text: expect.stringMatching(/^\[第 5 页.*\n抄{200}\n\n封底$/),
      next_offset: null,
    })
  },
  SLOW,
)

test(
  "a member reads their own chat's files, and nothing else",
  async () => {
    const { sim, run, text, hear } = await mediaHost({ config: { web_read: null } })
    const post = (groupId, file_id) =>
      hear([carrying('file', '名单', { name: 'a.txt', file_id })], { groupId, userId: OTHER })
    const [here, there] = [await post(GROUP, '/here'), await post(OTHER_GROUP, '/there')]
    await run('upload_group_file', { group_id: GROUP, file_url: carrying('file', '存档').data.file, name: 'b.txt' })
    const listed = [...sim.world.groups.get(GROUP).files.values()].find(({ name }) => name === 'b.txt')
    const read = (args) => text('read_document', args, speaker(MEMBER))
    expect(await read({ message_id: here.id })).toContain('名单')
    expect(await read({ file_id: '/here' })).toContain('名单')
    expect(await read({ file_id: listed.id })).toContain('存档')
    const others = [{ message_id: there.id }, { file_id: '/there' }, { file_id: '/there', group_id: OTHER_GROUP }]
    for (const args of [...others, { path: 'a.txt' }, { url: 'http://127.0.0.1:1/' }]) {
      expect(await read(args)).toContain('[失败:denied]')
    }
  },
  SLOW,
)

test.each([
  ['onebot', 'a.docx', docxOf({ heading: '群规', text: '会费 30 元', row: ['甲', '乙'] }), '会费 30 元'],
  ['milky', 'a.xlsx', LEDGER, '1,234.50'],
  ['qq_official', 'a.docx', WORD, '第2条 上限'],
])(
  'on %s a member has a quoted %s read, and its words go when it is recalled',
  async (qq, name, bytes, expected) => {
    const chat = await testChat({ qq, switches: { hears: 'all' }, config: { network: { allow_hosts: ['127.0.0.1'] } } })
    const { sim, say, ask, model, account, turns, until } = chat
    const post = (content) => say(OTHER, [carrying('file', content, { name })])
    const quoted = post(bytes)
    post('后来的文件')
    await until(() => account.use(history).recent({ type: 'group', id: sim.shownId(GROUP) }, 5).length === 2)
    model.script(toolCall('call_tool', { name: 'read_document', arguments: {} }), '读完了')
    const segments = [
      { type: 'reply', data: { id: quoted } },
      { type: 'at', data: { qq: sim.selfId } },
      { type: 'text', data: { text: ' 这个写了什么' } },
    ]
    say(MEMBER, segments)
    await turns(1)
    expect(model.requests[0].raw).toContain('read_document')
    expect(JSON.parse(model.requests[1].raw).messages.at(-1).content).toContain(expected)
    if (qq === 'qq_official') return
    sim.recall(quoted)
    await chat.heard()
    await ask(MEMBER, '再说一遍', ['不记得'])
    expect(model.requests.at(-1).raw).not.toContain(expected)
  },
  SLOW,
)
