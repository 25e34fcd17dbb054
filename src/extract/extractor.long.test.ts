import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { deflateSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { packDocx } from '../../test/support/office.ts'
import { pdfOf } from '../../test/support/pdf.ts'
import { testScope } from '../../test/support/scope.ts'
import { Extractor, extractor } from './extractor.ts'

const page = (html) => ({ bytes: Buffer.from(html), contentType: 'text/html' })
const HEAVY = page('<p class=a>一句话，再一句。</p>'.repeat(190_000))

function limitedTo(limits) {
  const service = new Extractor(limits)
  onTestFinished(() => service.close())
  return service
}

test('answers each of many callers with its own result, failures included', async () => {
  const service = testScope().use(extractor)
  const pdf = pdfOf([['第一页'], [], ['第三页']])
  const results = await Promise.all([
    service.content({ bytes: pdf }),
    service.extract(page('<div>'.repeat(100_000))).catch(String),
    ...['甲', '乙', '丙'].map((name) => service.extract(page(`<title>${name}</title><p>${name}的正文`))),
  ])
  expect(results).toEqual([
    { title: '', pages: ['第一页', '', '第三页'] },
    expect.stringMatching(/^\[失败:limit\]/),
    ...['甲', '乙', '丙'].map((name) => ({ title: name, text: `${name}的正文` })),
  ])
  expect(pdf.toString('latin1', 0, 5)).toBe('%PDF-')
})

test('stops a job at its deadline or when told to, and serves the next', async () => {
  const service = limitedTo({})
  const caller = new AbortController()
  const outcomes = Promise.all([
    service.extract(HEAVY, { timeoutMs: 1 }).catch(({ kind }) => kind),
    service.extract(HEAVY, { signal: caller.signal }).catch(String),
    service.extract(HEAVY, { signal: caller.signal }).catch(String),
    service.extract(page('<p>好')),
  ])
  caller.abort('called off')
  expect(await outcomes).toEqual(['timeout', 'called off', 'called off', { title: '', text: '好' }])
})

const OUT_OF_MEMORY = { kind: 'limit', message: expect.stringContaining('内存') }

test('stops a page that outgrows the heap', async () => {
  await expect(limitedTo({ heapMb: 24 }).extract(HEAVY)).rejects.toMatchObject(OUT_OF_MEMORY)
})

test('stops a compression bomb in a PDF, even one posing as a page', async () => {
  const stream = deflateSync(Buffer.alloc(256 * 2 ** 20, ' '), { level: 1 }).toString('latin1')
  const bomb = `%PDF-1.4
    1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
    2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
    3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj
    4 0 obj <</Length ${stream.length}/Filter/FlateDecode>> stream\n${stream}\nendstream endobj
    trailer <</Root 1 0 R>>`
  const reading = limitedTo({}).extract(page(Buffer.from(bomb, 'latin1')), { timeoutMs: 50_000 })
  await expect(reading).rejects.toMatchObject(OUT_OF_MEMORY)
})

test('refuses a Word file that unpacks without end, whether or not it admits to its size', async () => {
  const service = limitedTo({})
  const bytes = Buffer.from(packDocx(' '.repeat(41 * 2 ** 20)))
  await expect(service.extract({ bytes })).rejects.toMatchObject({ kind: 'limit' })
  bytes.writeUInt32LE(1000, bytes.indexOf('PK\x01\x02') + 24)
  await expect(service.extract({ bytes })).rejects.toMatchObject({ message: expect.stringContaining('损坏') })
})

test('fails what is pending when it closes', async () => {
  const service = new Extractor()
  const pending = Promise.all([1, 2, 3].map(() => service.extract(HEAVY).catch(({ kind }) => kind)))
  await service.close()
  expect(await pending).toEqual(['service', 'service', 'service'])
})

test('ends its worker when idle', async () => {
  let hasEnded = false
  process.once('worker', (worker) => worker.on('exit', () => (hasEnded = true)))
  await limitedTo({ idleMs: 1 }).extract(page('<p>好'))
  await expect.poll(() => hasEnded).toBe(true)
})

test('holds the process open for a job, and not for an idle worker', async () => {
  const script = `
    const { Extractor } = await import(${JSON.stringify(import.meta.resolve('./extractor.ts'))})
    const service = new Extractor({ idleMs: 3_600_000 })
    for (const word of ['one', 'two']) console.log((await service.extract({ bytes: Buffer.from(word) })).text)`
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--import=tsx', '--input-type=module', '-e', script],
    { timeout: 50_000 },
  )
  expect(stdout).toBe('one\ntwo\n')
})
