import { request } from 'node:http'
import { expect, test } from 'vitest'
import { spawnHost } from '../support/cli.ts'
import { loopbackServer } from '../support/loopback.ts'
import { temporaryFolder } from '../support/temporary.ts'
import { NODES, shellWith } from './run.ts'

const SUITE = '@modelcontextprotocol/conformance@0.1.16'
const TOKEN = 'conformance-token'

/** The rest concern resources, prompts, logging, progress, sampling and elicitation, which baibao does not offer. */
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-audio',
  'tools-call-error',
  'dns-rebinding-protection',
]

/** The tools that those scenarios call by name. */
const TOOLS = `const tool = (name, handler) => ({ name, description: name, inputSchema: { type: 'object', properties: {} }, handler })
const media = (type, mimeType, data) => () => ({ content: [{ type, mimeType, data }] })
export default [
  tool('test_simple_text', () => 'plain text'),
  tool('test_image_content', media('image', 'image/png', 'iVBORw0KGgo=')),
  tool('test_audio_content', media('audio', 'audio/wav', 'UklGRg==')),
  tool('test_error_handling', () => { throw new Error('on purpose') }),
]`

test('the official conformance suite passes for what baibao offers', async () => {
  const config = `panel: { port: 0 }\nmcp_tokens: [{ name: suite, token: ${TOKEN}, role: owner, read_only: false, tools: all }]`
  const host = await spawnHost(temporaryFolder({ 'config.yaml': config, 'data/tools/suite.js': TOOLS }))
  // The suite cannot send a token. This adds one, and passes every other header on untouched.
  const { url } = await loopbackServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${TOKEN}` }
    const forwarded = request(host.url + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()))
  })

  // The suite needs Node 24.
  const { run } = shellWith(NODES.at(-1))
  const folder = temporaryFolder({ 'package.json': '{}' })
  await run(`npm install --ignore-scripts --no-audit ${SUITE}`, folder)
  for (const scenario of SCENARIOS) {
    const command = `node node_modules/@modelcontextprotocol/conformance/dist/index.js server --url ${url}/mcp --scenario ${scenario}`
    const { stdout, stderr } = await run(command, folder).catch((error) => error)
    expect(stdout + stderr, scenario).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/)
  }
})
