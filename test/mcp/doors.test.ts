import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/client'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { describe, expect, test } from 'vitest'
import { testHost } from '../support/app.ts'
import { environmentFor, httpClient, stdioClient } from '../support/cli.ts'
import { testSimulator } from '../support/simulator.ts'

const TOKEN = 'desktop-token'
const NEWEST = '2026-07-28'
const hostWith = (token) =>
  testHost({ config: { mcp_tokens: [{ name: 'desktop', token: TOKEN, role: 'owner', ...token }] } })

const DOORS = {
  async stdio(options) {
    const sim = await testSimulator()
    return { sim, client: await stdioClient([], { env: environmentFor(sim), ...options }) }
  },
  async http(options) {
    const { sim, url } = await hostWith({ read_only: false })
    return { sim, client: await httpClient(url, TOKEN, options) }
  },
}

describe.each(Object.keys(DOORS))('over %s', (door) => {
  const revisions = [...SUPPORTED_PROTOCOL_VERSIONS.filter((revision) => revision >= '2024-11-05'), NEWEST]

  test.each([...new Set(revisions)])('a %s client lists groups, finds a member and mutes them', async (revision) => {
    const options =
      revision === NEWEST
        ? { versionNegotiation: { mode: { pin: NEWEST } } }
        : { supportedProtocolVersions: [revision] }
    const { sim, client } = await DOORS[door](options)
    expect(client.getNegotiatedProtocolVersion()).toBe(revision)

    const group_id = /(\d+)\t测试一群/.exec(await client.text('get_group_list'))[1]
    const user_id = /^\d+/m.exec(await client.text('search_group_member', { group_id, keyword: 'carol' }))[0]
    const name = /^\w+/.exec(await client.text('tool_search', { query: '禁言群成员' }))[0]
    await client.text('call_tool', { name, arguments: { group_id, user_id, duration: 60 } })
    expect(sim.world.member(300001, 20005).mutedUntil).toBeGreaterThan(Date.now())
  })
})

describe('tool sets', () => {
  test('compact is the three catalog tools and the frequent ones, under 1,600 tokens, with exact annotations', async () => {
    const { tools } = await (await DOORS.stdio()).client.listTools()
    const annotations = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]))
    expect(tools.length).toBeLessThanOrEqual(20)
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['get_new_messages', 'list_recent_chats']))
    expect(countTokens(JSON.stringify(tools))).toBeLessThan(1600)
    expect(annotations).toMatchObject({
      tool_search: { readOnlyHint: true },
      call_read_tool: { readOnlyHint: true },
      call_tool: { readOnlyHint: false, destructiveHint: true },
      mute_member: { readOnlyHint: false, destructiveHint: false },
    })
  })

  test('categories limit calls by every route', async () => {
    const sim = await testSimulator()
    const client = await stdioClient(['--tools', 'group,bot'], { env: environmentFor(sim) })
    expect(await client.names()).toEqual(expect.arrayContaining(['get_group_info', 'get_bot_status']))
    expect(await client.names()).not.toContain('get_status')
    const mute = { group_id: 300001, user_id: 20004 }
    expect(await client.text('mute_member', mute)).toMatch(/^\[失败:denied\]/)
    expect(await client.text('call_tool', { name: 'mute_member', arguments: mute })).toMatch(/^\[失败:denied\]/)
  })

  test('all has no locked or chat-only tool, and with --read-only no write', async () => {
    const client = await stdioClient(['--tools', 'all', '--read-only'], { env: environmentFor(await testSimulator()) })
    const { tools } = await client.listTools()
    expect(
      tools.filter(({ name, annotations }) => !annotations.readOnlyHint || ['get_cookies', 'wait'].includes(name)),
    ).toEqual([])
    expect(tools.map(({ name }) => name)).toContain('get_group_info')
  })
})

describe('/mcp', () => {
  async function statusOf(url, headers) {
    const accept = 'application/json, text/event-stream'
    const sending = request(`${url}/mcp`, {
      method: 'POST',
      headers: { accept, 'content-type': 'application/json', ...headers },
    })
    const [response] = await once(sending.end('{"jsonrpc":"2.0","id":1,"method":"ping"}'), 'response')
    return response.resume().statusCode
  }

  test('needs one of its own tokens, and our own Host and Origin', async () => {
    const config = {
      mcp_tokens: [{ name: 'desktop', token: TOKEN }],
      panel: { port: 0, token: 'panel-token', public_url: 'https://bot.example.com' },
    }
    const { url } = await testHost({ config })
    const authorization = `Bearer ${TOKEN}`
    for (const [status, headers] of [
      [200, { authorization }],
      [200, { authorization, origin: url }],
      [200, { authorization, host: 'bot.example.com', origin: 'https://bot.example.com' }],
      [200, { authorization, host: 'baibao:7280' }],
      [200, { authorization, host: 'host.docker.internal:7280' }],
      [403, { authorization, host: 'host.docker.internal.evil.example' }],
      [401, {}],
      [401, { authorization: 'Bearer ' }],
      [401, { authorization: 'Bearer panel-token' }],
      [403, { authorization, origin: 'https://evil.example' }],
      [403, { authorization, origin: 'null' }],
      [403, { authorization, host: 'evil.example' }],
    ]) {
      expect(await statusOf(url, headers), JSON.stringify(headers)).toBe(status)
    }
    expect((await fetch(`${url}/control/hello`, { method: 'POST', headers: { authorization } })).status).toBe(401)
  })

  test('a token is read-only by default', async () => {
    const client = await httpClient((await hostWith()).url, TOKEN)
    expect(await client.names()).not.toContain('call_tool')
    expect(await client.text('mute_member', { group_id: 300001, user_id: 20004 })).toMatch(/denied.*只读/)
  })

  test.each(['owner', 'manager'])('a %s token with groups reaches those groups alone', async (role) => {
    const { sim, url } = await hostWith({ role, groups: [300001], read_only: false })
    const client = await httpClient(url, TOKEN)
    const message_id = sim.say({ groupId: 300002, userId: 20004, message: '别处' })
    expect(await client.text('mute_member', { group_id: 300001, user_id: 20004 })).not.toMatch(/失败/)
    for (const [name, args] of [
      ['get_group_info', { group_id: 300002 }],
      ['get_msg', { message_id }],
      ['get_friend_list', {}],
    ]) {
      expect(await client.text(name, args), name).toMatch(/^\[失败:denied\]/)
    }
  })

  test('a token that is removed from the file stops working without a restart', async () => {
    const { sim, url, home } = await hostWith()
    writeFileSync(join(home, 'config.yaml'), `onebot: [{ ws_url: "${sim.wsUrl}", access_token: ${sim.token} }]`)
    await expect.poll(() => statusOf(url, { authorization: `Bearer ${TOKEN}` })).toBe(401)
  })
})
