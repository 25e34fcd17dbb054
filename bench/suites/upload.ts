import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { WebSocketServer } from 'ws'
import { peakMegabytes, residentMegabytes } from '../support/measure.ts'
import { driveStdio } from '../support/stdio-driver.ts'

const MEGABYTES = 100
const BAIBAO = fileURLToPath(new URL('../../dist/baibao.js', import.meta.url))

/** A SnowLuma that only hashes what it is streamed, since the simulator holds no file this large. It also serves `content`. */
async function startSink(content) {
  const hashes = new Map()
  function answer(action, { stream_id, chunk_data, is_complete, file }) {
    if (action === 'get_version_info') return { app_name: 'SnowLuma' }
    if (action === 'upload_group_file') return { file_id: file.slice(0, 64) }
    if (action !== 'upload_file_stream') return { user_id: 10001 }
    if (is_complete) return { file_path: hashes.get(stream_id).digest('hex') }
    hashes.set(stream_id, (hashes.get(stream_id) ?? createHash('sha256')).update(chunk_data, 'base64'))
    return {}
  }
  const reply = (action, params, echo?) =>
    JSON.stringify({ status: 'ok', retcode: 0, data: answer(action, params), echo })
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end(request.url === '/large' ? content : 'small')
    response.end(reply(request.url.slice(1), JSON.parse(await text(request))))
  }).listen(0, '127.0.0.1')
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (frame) => {
      const { action, params, echo } = JSON.parse(frame)
      socket.send(reply(action, params, echo))
    }),
  )
  await once(server, 'listening')
  return { server, address: `127.0.0.1:${server.address().port}` }
}

export default async function run() {
  const content = randomBytes(MEGABYTES * 1024 * 1024)
  const digest = createHash('sha256').update(content).digest('hex')
  const { server, address } = await startSink(content)
  const home = mkdtempSync(join(tmpdir(), 'baibao-bench-'))
  mkdirSync(join(home, 'data/files'), { recursive: true })
  writeFileSync(join(home, 'data/files/large'), content)
  writeFileSync(join(home, 'data/files/small'), 'small')

  const figures = []
  try {
    for (const [source, prefix] of [
      ['a local file', ''],
      ['a URL', `http://${address}/`],
    ]) {
      for (const transport of ['http', 'ws']) {
        const connection = { [`${transport}_url`]: `${transport}://${address}` }
        writeFileSync(
          join(home, 'config.yaml'),
          JSON.stringify({ onebot: [connection], network: { allow_hosts: [address] } }),
        )
        const mcp = await driveStdio([process.execPath, BAIBAO, 'mcp'], { BAIBAO_HOME: home })
        const upload = (name) => mcp.call('upload_group_file', { group_id: 300001, file_url: prefix + name })
        // Loads the code, so that what is measured is the size of the file.
        await upload('small')
        const before = residentMegabytes(mcp.pid)
        const started = performance.now()
        const peak = await peakMegabytes(mcp.pid, async () => {
          if (!(await upload('large')).includes(digest)) throw new Error('The file did not arrive whole')
        })
        const name = `${MEGABYTES} MB from ${source} over ${transport.toUpperCase()}`
        figures.push(
          { name: `${name}: memory added at the peak`, value: peak - before, unit: 'MB', atMost: 64 },
          { name: `${name}: time`, value: (performance.now() - started) / 1000, unit: 's' },
        )
        await mcp.close()
      }
    }
  } finally {
    server.close()
    rmSync(home, { recursive: true, force: true })
  }
  return figures
}
