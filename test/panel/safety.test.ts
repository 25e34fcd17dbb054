import { appendFileSync } from 'node:fs'
import { request } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { panelAccess } from '../../src/doors/panel/access.ts'
import { loadRoutes } from '../../src/host/panel.ts'
import { loopbackServer } from '../support/loopback.ts'
import { MODEL_KEY } from '../support/model-server.ts'
import { TOKEN, testPanel } from './support.ts'

const bearer = (token) => ({ authorization: `Bearer ${token}` })
const cookieOf = ({ headers }) => ({ cookie: headers.get('set-cookie').split(';')[0] })

test('every route needs the token or a session', async () => {
  const { api } = await testPanel()
  for (const name of Object.keys(await loadRoutes()))
    expect((await api.ask(...name.split(' '), {}, {})).status, name).toBe(401)
  expect((await api.ask('GET', '/status')).status).toBe(200)
})

test('a link logs in once, and the session ends on logout or with the token', async () => {
  const { api, root, url } = await testPanel()
  const newCode = () => root.use(panelAccess).loginLink(url).split('/').at(-1)
  const code = newCode()
  const login = await api.ask('POST', '/login', { code }, {})
  expect(login.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict/)
  expect(login.headers.get('set-cookie')).not.toContain(TOKEN)
  expect((await api.ask('POST', '/login', { code }, {})).status).toBe(401)
  expect((await api.ask('GET', '/status', {}, cookieOf(login))).status).toBe(200)
  await api.ask('POST', '/logout', {}, cookieOf(login))
  expect((await api.ask('GET', '/status', {}, cookieOf(login))).status).toBe(401)

  const second = await api.ask('POST', '/login', { token: TOKEN }, {})
  const unused = newCode()
  await api.edit([['panel', 'token'], 'another-token-altogether'])
  expect((await api.ask('GET', '/status', {}, cookieOf(second))).status).toBe(401)
  expect((await api.ask('POST', '/login', { code: unused }, {})).status).toBe(401)
})

test('a foreign Origin or Host is refused even with the token, unless it is the public address', async () => {
  const { api, url } = await testPanel()
  const statusWith = (headers) =>
    new Promise((resolve) =>
      request(`${url}/api/status`, { headers: { ...bearer(TOKEN), ...headers } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    )
  const proxied = [{ origin: 'https://bot.example' }, { host: 'bot.example' }]
  expect(await Promise.all(proxied.map(statusWith))).toEqual([403, 403])
  await api.edit([['panel', 'public_url'], 'https://bot.example'])
  expect(await Promise.all(proxied.map(statusWith))).toEqual([200, 200])
})

test('wrong tokens are limited, typed or as bearers, without locking out a proper one', async () => {
  const mcp_tokens = ['a-token-too-long-to-guess', 'used-1', 'unused-1'].map((token) => ({ name: token, token }))
  const { api, url } = await testPanel({ config: { mcp_tokens } })
  const mcp = async (token) =>
    (await fetch(`${url}/mcp`, { method: 'POST', headers: bearer(token), body: '{}' })).status
  const admitted = await mcp('used-1')
  expect([401, 429]).not.toContain(admitted)
  for (let miss = 0; miss < 5; miss++) {
    expect((await api.ask('POST', '/login', { token: 'guess' }, {})).status).toBe(401)
    expect((await api.ask('GET', '/status', {}, bearer('guess'))).status).toBe(401)
    expect([await mcp('guess'), await mcp(TOKEN)]).toEqual([401, 401])
  }
  expect((await api.ask('POST', '/login', { token: 'guess' }, {})).status).toBe(429)
  expect((await api.ask('GET', '/status', {}, bearer('guess'))).status).toBe(429)
  expect((await api.ask('GET', '/status')).status).toBe(200)
  expect(await Promise.all(['guess', ...mcp_tokens.map(({ token }) => token)].map(mcp))).toEqual([
    429,
    admitted,
    admitted,
    429,
  ])
})

test('secrets and the values of references are never sent, and survive an edit', async () => {
  process.env.PANEL_TEST_KEY = 'from-the-environment'
  onTestFinished(() => void delete process.env.PANEL_TEST_KEY)
  const config = {
    web_services: { github_token: '${PANEL_TEST_KEY}', bilibili_sessdata: 4242 },
    models: { voice: '${PANEL_TEST_KEY}' },
  }
  const { api, sim, configPath, configText } = await testPanel({ config })
  appendFileSync(configPath, '# a remark\n')
  const { text, data } = await api.ask('GET', '/config')
  for (const secret of [TOKEN, MODEL_KEY, sim.token, 'from-the-environment', ':4242'])
    expect(text).not.toContain(secret)
  expect(data.values.web_services).toEqual({
    github_token: { stored: true, reference: '${PANEL_TEST_KEY}' },
    bilibili_sessdata: { stored: true },
  })
  expect(data.values.models.voice).toBe('${PANEL_TEST_KEY}')

  await expect(api.edit([['web_services'], data.values.web_services])).rejects.toThrow('应为文本')
  await api.edit([['admins'], [7]])
  for (const kept of ['# a remark', 'github_token: ${PANEL_TEST_KEY}', MODEL_KEY]) expect(configText()).toContain(kept)
})

test('an edit made over a newer file is refused', async () => {
  const { api, configPath, configText } = await testPanel()
  const { revision } = await api.get('/config')
  appendFileSync(configPath, 'admins: [1]\n')
  const reply = await api.ask('PATCH', '/config', { revision, edits: [{ path: ['admins'], value: [2] }] })
  expect(reply.status).toBe(409)
  expect(configText()).toContain('admins: [1]')
})

test('a stored key goes to a new address only when it is typed again', async () => {
  const { api } = await testPanel({ config: { web_services: { github_token: 'github-secret' } } })
  const seen = []
  const elsewhere = await loopbackServer((incoming, response) => {
    seen.push(incoming.headers.authorization)
    response.writeHead(401).end()
  })
  const moved = { path: ['models', 'providers', 'main', 'base_url'], value: elsewhere.url }
  const check = (...edits) => api.post('/checks/model', { model: 'main/scripted', edits })
  await expect(check(moved)).rejects.toThrow('不会发给新的地址')
  await expect(api.edit([moved.path, moved.value])).rejects.toThrow('不会发给新的地址')
  await expect(api.edit([['onebot', 0, 'http_url'], elsewhere.url])).rejects.toThrow('access_token')
  await expect(api.edit([['web_services', 'base_urls', 'github'], elsewhere.url])).rejects.toThrow('github_token')
  await api.edit([['web_services', 'base_urls', 'zhihu'], elsewhere.url])
  expect(seen).toEqual([])

  await expect(check(moved, { path: [...moved.path.slice(0, 3), 'api_key'], value: 'typed-again' })).rejects.toThrow(
    'api_key',
  )
  expect(seen).toEqual(['Bearer typed-again'])
})

test('bad input gets the envelope and the cause', async () => {
  const { api, url } = await testPanel()
  const garbled = await fetch(`${url}/api/tools/test`, { method: 'POST', headers: bearer(TOKEN), body: '{' })
  expect([garbled.status, await garbled.json()]).toEqual([
    400,
    { code: -1, data: null, message: '请求的内容不是有效的 JSON' },
  ])
  expect((await api.ask('GET', '/nothing')).status).toBe(404)
  await expect(api.edit([['owners', 'first'], 1])).rejects.toThrow('位置不对')
  await expect(api.edit([['timezon'], 'UTC'])).rejects.toThrow('是不是想写 timezone')
  await expect(api.edit([['panel', 'token'], undefined])).rejects.toThrow('令牌不能清空')
  await expect(api.get('/memories', { place: 'user:小红' })).rejects.toThrow('小红 不是 QQ 号')
  // The refused value is in no file, so there is no line to name; and a key is not repeated.
  const miscopied = await api.edit([['models', 'providers', 'main', 'api_key'], '密钥：sk-abcdefgh']).catch(String)
  expect(miscopied).toMatch(/没有改动.*api_key.*全角字符/s)
  expect(miscopied).not.toMatch(/第 ?\d+ ?行|sk-abcdefgh/)
})

test('the page is served under a strict policy, with a new nonce each time', async () => {
  const { url } = await testPanel()
  const [first, second] = [await fetch(url), await fetch(url)]
  const policy = first.headers.get('content-security-policy')
  expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self' 'nonce-/)
  expect(policy).not.toMatch(/unsafe|http/)
  expect(policy).not.toBe(second.headers.get('content-security-policy'))
  expect(await first.text()).toContain(`nonce="${/'nonce-(.+?)'/.exec(policy)[1]}"`)
})

test('a placeholder key alters nothing that the panel shows, and stars for a real one are never saved', async () => {
  const { api } = await testPanel()
  const provider = { protocol: 'openai', base_url: 'http://127.0.0.1:11434/v1', api_key: 'ollama' }
  await api.edit([['models', 'providers', 'ollama'], provider], [['models', 'chat'], ['ollama/qwen3']])
  expect(JSON.stringify(await api.get('/config'))).toContain('"ollama/qwen3"')
  await api.edit([
    ['models', 'chat'],
    ['ollama/qwen3', 'ollama/glm'],
  ])

  const { id, updated, content } = await api.post('/memories', { place: 'user:20003', content: `令牌是 ${TOKEN}` })
  expect(content).toBe('令牌是 ***')
  await expect(api.put('/memories', { id, updated, content: `${content}，别外传` })).rejects.toThrow('被隐去的密钥')
})
