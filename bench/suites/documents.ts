import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { deflateSync } from 'node:zlib'
import { unzipSync, zipSync } from 'fflate'
import { MEGABYTE } from '../../src/core/size.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { toolCall } from '../../test/support/model-server.ts'
import { packDocx, paragraph, run, xlsxOf } from '../../test/support/office.ts'
import { pdfOf } from '../../test/support/pdf.ts'
import { startBuiltHost } from '../support/built-host.ts'
import { peakMegabytes } from '../support/measure.ts'

const [OWNER, MEMBER, GROUP] = [20001, 20003, 300001]
const times = (length, make) => Array.from({ length }, (_, index) => make(index))
const word = (count) =>
  packDocx(times(count, (n) => paragraph(run(`第 ${n} 段，`) + run('报销要在月底前交发票。'))).join(''))
const rows = (count) => [
  times(10, (x) => `栏${x}`),
  ...times(count, (y) => times(10, (x) => (x % 3 ? x * y : `货${y}`))),
]
const withPicture = (file) =>
  zipSync({ ...unzipSync(file), 'media/a.jpg': [randomBytes(49 * MEGABYTE), { level: 0 }] }, { level: 1 })
const pdfBomb = () =>
  Buffer.concat([
    Buffer.from(`%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj 2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
      3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj 4 0 obj <</Filter/FlateDecode>> stream\n`),
    deflateSync(Buffer.alloc(512 * MEGABYTE, ' '), { level: 1 }),
    Buffer.from('\nendstream endobj trailer <</Root 1 0 R>>'),
  ])

const FILES = {
  'small.docx': () => word(100),
  'small.xlsx': () => xlsxOf(rows(100)),
  '20,000 paragraphs.docx': () => word(20_000),
  '20,000 rows.xlsx': () => xlsxOf(rows(20_000)),
  '100,000 rows.csv': () => rows(100_000).join('\n'),
  '50 MB.docx': () => withPicture(word(100)),
  '50 MB.pdf': () => Buffer.concat([pdfOf(times(300, (n) => [`第 ${n} 页`])), Buffer.alloc(49 * MEGABYTE, '\n')]),
  '50 MB.csv': () => Buffer.alloc(49 * MEGABYTE, '1,2\n'),
  'bomb of spaces.docx': () => packDocx(' '.repeat(200 * MEGABYTE)),
  'bomb of elements.docx': () => packDocx('<w:p/>'.repeat(6_000_000)),
  '50 MB and a bomb.docx': () => withPicture(packDocx('<w:p/>'.repeat(6_000_000))),
  'bomb of cells.xlsx': () => xlsxOf(rows(2), { merges: ['A1:XFD1048576'] }),
  '70,000 rows.xlsx': () => xlsxOf(rows(70_000)),
  'bomb.pdf': pdfBomb,
}

/** A member has the file read in a fresh host, while the owner keeps sending a command to see whether it stalls. */
async function read(name, bytes) {
  const site = createServer((_, response) => response.end(bytes)).listen(0, '127.0.0.1')
  await once(site, 'listening')
  const address = `127.0.0.1:${site.address().port}`
  const configure = (settings) => ({ ...settings, network: { allow_hosts: [address] } })
  const { sim, model, pid, stop } = await startBuiltHost({ owner: OWNER, groups: [GROUP], configure })
  const command = async () => {
    const [before, started] = [sim.sent.length, performance.now()]
    sim.say({ userId: OWNER, message: '#用量' })
    while (!sim.sent.slice(before).some(({ chat }) => chat.id === OWNER)) await sleep(2)
    return performance.now() - started
  }
  await command()
  let [stall, started, ended] = [0, 0, 0]
  const call = toolCall('call_tool', { name: 'read_document', arguments: { url: `http://${address}/${name}` } })
  model.script(
    () => {
      started = performance.now()
      return call
    },
    () => {
      ended = performance.now()
      return '读完了'
    },
  )
  sim.say({ userId: MEMBER, groupId: GROUP, message: [atSegment(sim.selfId), textSegment(' 读一下')] })
  const peak = await peakMegabytes(pid, async () => {
    while (!ended) stall = Math.max(stall, await command(), await sleep(100, 0))
  })
  const result = JSON.parse(model.requests[1].raw).messages.at(-1).content
  await stop()
  site.close()
  const outcome = /^\[失败:\w+].*/.exec(result)?.[0] ?? 'read'
  const baseline = `${outcome}, in ${Math.round(ended - started)} ms; slowest command meanwhile ${Math.round(stall)} ms`
  return { name: `${name}: the host's peak`, value: peak, unit: 'MB', atMost: 400, baseline }
}

export default async function documents() {
  const figures = []
  for (const [name, make] of Object.entries(FILES)) figures.push(await read(name, make()))
  return figures
}
