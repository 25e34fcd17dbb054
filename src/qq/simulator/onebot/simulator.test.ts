import { createHmac } from 'node:crypto'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { freePort, loopbackServer } from '../../../../test/support/loopback.ts'
import { postAction, rawCall, rawSocket, testSimulator } from '../../../../test/support/simulator.ts'
import { BoundedList, BoundedMap } from '../bounded.ts'
import { startSimulator } from '../simulator.ts'
import { ACTIONS } from './actions/index.ts'
import { DIALECTS } from './dialect-names.ts'
import { parameterReader } from './parameters.ts'

const KICK = { group_id: 300001, user_id: 20005 }
const wasKicked = (sim) => sim.world.member(300001, 20005) === undefined
const hello = { groupId: 300001, userId: 20003, message: '你好' }

describe('faults', () => {
  it('late: acts at once, and lets a later request overtake the answer', async () => {
    const sim = await testSimulator()
    const { socket, frames } = await rawSocket(sim)
    sim.inject({ action: 'set_group_kick', fault: { type: 'late', ms: 100 } })
    socket.send(JSON.stringify({ action: 'set_group_kick', params: KICK, echo: 'kick' }))
    socket.send(JSON.stringify({ action: 'get_group_info', params: KICK, echo: 'info' }))
    await expect
      .poll(() => frames.filter(({ echo }) => echo))
      .toMatchObject([
        { echo: 'info', data: { member_count: 4 } },
        { echo: 'kick', status: 'ok' },
      ])
  })

  it('stall: HTTP sends headers alone, and WebSocket nothing', async () => {
    const sim = await testSimulator()
    sim.inject({ times: 2, fault: { type: 'stall' } })
    const response = await postAction(sim, 'get_status')
    expect(response.status).toBe(200)
    const { socket, drain } = await rawSocket(sim)
    socket.send(JSON.stringify({ action: 'get_status', echo: 1 }))
    expect((await drain()).filter(({ echo }) => echo)).toEqual([])
    expect(sim.requests.map(({ transport }) => transport)).toEqual(['http', 'ws'])
    await sim.close()
    await expect(response.text()).rejects.toThrow()
  })

  it('drop: acts, then destroys the socket', async () => {
    const sim = await testSimulator()
    sim.inject({ times: 2, fault: { type: 'drop' } })
    await expect(postAction(sim, 'set_group_kick', KICK)).rejects.toThrow()
    expect(wasKicked(sim)).toBe(true)
    const { socket, closed } = await rawSocket(sim)
    socket.send(JSON.stringify({ action: 'get_status' }))
    expect(await closed).toBe(1006)
  })

  it.each([true, false])('refuse: with act %s', async (act) => {
    const sim = await testSimulator({ dialect: 'napcat' })
    sim.inject({ fault: { type: 'refuse', retcode: 1200, wording: 'Timeout: NTEvent', act } })
    expect(await rawCall(sim, 'set_group_kick', KICK)).toMatchObject({
      status: 'failed',
      retcode: 1200,
      wording: 'Timeout: NTEvent',
    })
    expect(wasKicked(sim)).toBe(act)
  })

  it('touch only the matching requests, as often as asked or until withdrawn', async () => {
    const sim = await testSimulator()
    const data = async (action) => (await rawCall(sim, action)).data
    sim.inject({ transport: 'ws', fault: { type: 'drop' } })
    sim.inject({ action: 'get_status', fault: { type: 'reply', data: 'once' } })
    const withdraw = sim.inject({ action: 'get_status', times: Infinity, fault: { type: 'reply', data: 'always' } })
    expect(await data('get_login_info')).toMatchObject({ user_id: 10001 })
    expect([await data('get_status'), await data('get_status'), await data('get_status')]).toEqual([
      'once',
      'always',
      'always',
    ])
    withdraw()
    expect(await data('get_status')).toEqual({ online: true, good: true })
  })
})

describe('connections', () => {
  it('reports going offline, refuses writes meanwhile, and can fall silent', async () => {
    const sim = await testSimulator({ heartbeatMs: 5 })
    const { frames, drain } = await rawSocket(sim)
    sim.setOnline(false)
    await expect.poll(() => frames.at(-1)).toMatchObject({ meta_event_type: 'heartbeat', status: { online: false } })
    expect((await rawCall(sim, 'get_status')).data.online).toBe(false)
    expect((await rawCall(sim, 'set_group_kick', KICK)).status).toBe('failed')
    sim.stopHeartbeats()
    expect((await (await rawSocket(sim)).drain()).map((frame) => frame.meta_event_type)).toEqual([
      'lifecycle',
      'lifecycle',
    ])
    await drain()
    await new Promise((resolve) => setTimeout(resolve, 20))
    expect(await drain()).toEqual([])
  })

  it('counts event sockets, and drops them without a goodbye', async () => {
    const sim = await testSimulator({ dialect: 'napcat' })
    const [events, api] = [await rawSocket(sim), await rawSocket(sim, '/api')]
    expect(sim.connections).toBe(1)
    sim.dropConnections()
    expect([sim.connections, await events.closed, await api.closed]).toEqual([0, 1006, 1006])
    expect((await rawCall(sim, 'get_status')).status).toBe('ok')
  })

  it('keeps the two transports’ tokens apart', async () => {
    const sim = await testSimulator({ wsToken: 'another-token' })
    expect((await rawCall(sim, 'get_status')).status).toBe('ok')
    expect(await (await rawSocket(sim)).closed).toBe(1008)
  })

  it.each([
    ['llonebot', 403, 1008],
    ['lagrange', 403, 'Unexpected server response: 403'],
    ['go-cqhttp', 403, 'Unexpected server response: 403'],
  ])('turns a wrong token away as %s does', async (dialect, status, ending) => {
    const sim = await testSimulator({ dialect })
    expect((await postAction({ httpUrl: sim.httpUrl, token: 'wrong' }, 'get_status')).status).toBe(status)
    const closing = once(new WebSocket(`${sim.wsUrl}?access_token=wrong`), 'close')
    expect(
      await closing.then(
        ([code]) => code,
        ({ message }) => message,
      ),
    ).toBe(ending)
    expect(sim.requests).toEqual([])
  })

  it('names a port that is taken, and leaves the other one free', async () => {
    const [{ port }, httpPort] = [await loopbackServer(), await freePort()]
    await expect(startSimulator({ httpPort, wsPort: port })).rejects.toMatchObject({
      kind: 'config',
      message: expect.stringContaining(String(port)),
    })
    expect((await testSimulator({ httpPort })).httpUrl).toBe(`http://127.0.0.1:${httpPort}`)
  })

  it.each([
    ['snowluma', 'Bearer secret'],
    ['go-cqhttp', 'Token secret'],
  ])('dials out as %s does', async (dialect, authorization) => {
    const sim = await testSimulator({ dialect })
    const { server, port } = await loopbackServer()
    const frames = []
    let headers
    new WebSocketServer({ server, verifyClient: ({ req }) => req.headers.authorization === authorization }).on(
      'connection',
      (socket, request) => {
        headers = request.headers
        socket.on('message', (frame) => frames.push(JSON.parse(frame))).send('{"action":"get_login_info","echo":1}')
      },
    )
    await expect(sim.connectReverse(`ws://127.0.0.1:${port}`)).rejects.toThrow('401')
    await sim.connectReverse(`ws://127.0.0.1:${port}`, { token: 'secret' })
    const id = sim.say(hello)
    expect(headers).toMatchObject({ 'x-self-id': '10001', 'x-client-role': 'Universal' })
    await expect.poll(() => frames.find(({ echo }) => echo)?.data.user_id).toBe(10001)
    await expect.poll(() => frames.map(({ message_id }) => message_id)).toContain(id)
  })

  it('posts signed events in order, and carries on after one is lost', async () => {
    const sim = await testSimulator()
    const posts = []
    const { url } = await loopbackServer(async (request, response) => {
      const body = await text(request)
      const signed =
        request.headers['x-signature'] === `sha1=${createHmac('sha1', 'secret').update(body).digest('hex')}`
      if (posts.push([JSON.parse(body).message_id, signed, request.headers['x-self-id']]) === 1) response.destroy()
      else response.writeHead(204).end()
    })
    sim.postEventsTo(url, { secret: 'secret' })
    const ids = [sim.say(hello), sim.say(hello), sim.say(hello)]
    await expect.poll(() => posts).toEqual(ids.map((id) => [id, true, '10001']))
  })
})

describe('robustness', () => {
  it('implements only actions that some dialect declares', () => {
    expect(Object.keys(ACTIONS).filter((name) => !DIALECTS.some((dialect) => parameterReader(dialect, name)))).toEqual(
      [],
    )
  })

  it.each(DIALECTS)('answers any parameters on %s without an error of its own', async (dialect) => {
    const sim = await testSimulator({ dialect })
    const { socket, drain } = await rawSocket(sim)
    const segment = fc.record({
      type: fc.constantFrom('text', 'node', 'image', 'file', 'reply', 'forward', 'mface', 'constructor'),
      data: fc.dictionary(
        fc.constantFrom('text', 'id', 'content', 'file', 'user_id'),
        fc.oneof(fc.string(), fc.integer()),
      ),
    })
    const odd = fc.oneof(
      fc.integer(),
      fc.string(),
      fc.boolean(),
      fc.constant(null),
      fc.array(segment, { maxLength: 3 }),
    )
    const either = (...usual) => fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 4 }, odd)
    const params = fc.record({
      group_id: either(300001, 300002),
      user_id: either(10001, 20003, 20004),
      message_id: either(sim.say(hello)),
      ...Object.fromEntries(
        ['message', 'messages', 'file', 'file_id', 'flag', 'count', 'duration'].map((key) => [key, odd]),
      ),
    })
    const action = fc.constantFrom('__proto__', ...Object.keys(ACTIONS).filter((name) => name !== 'set_group_leave'))
    for (const frame of fc.sample(fc.record({ action, params }), 600)) socket.send(JSON.stringify(frame))
    const replies = (await drain()).filter((frame) => !frame.post_type)
    expect(replies).toHaveLength(600)
    expect(replies.filter(({ wording }) => wording?.startsWith('simulator error'))).toEqual([])
  })

  it('keeps the bot’s place when its number is one of the world’s people', async () => {
    const { world } = await testSimulator({ selfId: 20003 })
    expect([world.member(300001, 20003).role, world.friends.has(20003)]).toEqual(['owner', false])
  })

  it('forgets the oldest messages', async () => {
    const sim = await testSimulator()
    const ids = Array.from({ length: 5001 }, () => sim.say(hello))
    expect(new Set(ids).size).toBe(5001)
    expect(ids.slice(0, 2).map((id) => sim.world.messages.get(id) !== undefined)).toEqual([false, true])
  })

  it('bounds what it keeps by count and by size, but never drops the newest', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(15), { minLength: 1 }), (sizes) => {
        const [list, map] = [new BoundedList({ count: 3, bytes: 10 }), new BoundedMap({ count: 3, bytes: 10 })]
        sizes.forEach((size, index) => {
          list.push(size, size)
          map.set(index, size, size)
        })
        const fits = (tail) => tail.reduce((sum, size) => sum + size) <= 10
        const kept = [3, 2].map((count) => sizes.slice(-count)).find(fits) ?? sizes.slice(-1)
        expect([list.items, map.values()]).toEqual([kept, kept])
      }),
    )
  })
})
