import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'

function pathIn(variable: string, what: string): string {
  const path = process.env[variable]
  if (!path || !existsSync(path)) throw new Error(`Set ${variable} to the path of ${what}. See docs/architecture.md.`)
  return path
}

const SERVER = pathIn('LLAMA_SERVER', 'llama-server')
const MODEL = pathIn('LLAMA_MODEL', 'a small GGUF model')
const TEMPLATES = pathIn('LLAMA_TEMPLATES', "llama.cpp's models/templates")

async function listening(onSocket?: Parameters<typeof createServer>[1]) {
  const server = createServer({}, onSocket).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { server, port: (server.address() as { port: number }).port }
}

/** llama.cpp's server on one thread, until the test ends. It is returned once `/health` answers with `status`. */
export async function llamaServer({ template = 'Qwen3.5-4B', window = 8192, model = MODEL, status = 200 } = {}) {
  const { server: placeholder, port } = await listening()
  await once(placeholder.close(), 'close')
  const flags = `--host 127.0.0.1 --port ${port} -c ${window} -t 1 -np 1 --jinja --offline --no-warmup --fit off`
  const files = ['-m', model, '--chat-template-file', join(TEMPLATES, `${template}.jinja`)]
  const child = spawn(SERVER, [...files, ...flags.split(' ')], { stdio: 'ignore' })
  onTestFinished(() => void child.kill('SIGKILL'))
  const url = `http://127.0.0.1:${port}`
  const health = () => fetch(`${url}/health`).then((reply) => reply.status, String)
  await expect.poll(health).toBe(status)

  // baibao goes through this, so that the events on the wire can be counted.
  let received = ''
  const tap = await listening((client) => {
    const upstream = connect(port, '127.0.0.1').on('data', (bytes) => (received += bytes))
    client.pipe(upstream).pipe(client)
    client.on('close', () => upstream.destroy()).on('error', () => {})
    upstream.on('error', () => client.destroy())
  })
  onTestFinished(() => void tap.server.close())

  return {
    events: () => received.match(/^data: /gm)?.length ?? 0,
    ask: async (path: string, body?: object) =>
      (await fetch(url + path, body && { method: 'POST', body: JSON.stringify(body) })).json(),
    /** The `models` section of a config that chats through this server. */
    settings: (options = {}) => ({
      providers: {
        local: {
          protocol: 'openai',
          base_url: `http://127.0.0.1:${tap.port}/v1`,
          options: { temperature: 0, chat_template_kwargs: { enable_thinking: false }, ...options },
        },
      },
      chat: ['local/tiny'],
      timeout_seconds: 600,
    }),
  }
}
