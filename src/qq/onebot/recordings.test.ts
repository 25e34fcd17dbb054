import { describe, expect, test } from 'vitest'
import { WebSocketServer } from 'ws'
import { loopbackServer } from '../../../test/support/loopback.ts'
import { failureOf, testClient } from '../../../test/support/onebot.ts'
import { RECORDED_DIALECTS, recorded, recordedEvents, recordedExchanges } from '../../../test/support/recordings.ts'
import { ReportedStates } from '../reported-states.ts'
import { Roster } from '../roster.ts'
import { parseCq } from '../segments.ts'
import { toMember } from './api/groups.ts'
import { toEvent } from './events.ts'

/** A client whose every call, on either channel, gets the response that `replay` was last given. */
async function replaying() {
  let response
  const { server, url } = await loopbackServer((request, reply) => {
    const { status, body } = response
    if (status === null) request.destroy()
    else reply.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body))
  })
  const verifyClient = (_info, accept) => (response.status > 101 ? accept(false, response.status) : accept(true))
  new WebSocketServer({ server, verifyClient }).on('connection', (socket) => {
    for (const frame of response.frames ?? []) socket.send(JSON.stringify(frame))
    if (response.close_code) socket.close(response.close_code === 1005 ? undefined : response.close_code)
    socket.on('message', (frame) => socket.send(JSON.stringify({ ...response.body, echo: JSON.parse(frame).echo })))
  })
  return (line) => {
    response = line.response
    return testClient(line.transport === 'http' ? { http_url: url } : { ws_url: url.replace('http', 'ws') })
  }
}

function expectedKind({ name, response }) {
  if (/^(http|ws)\.auth\./.test(name) && response.body?.status !== 'ok') return 'auth'
  if (response.status === null) return 'connect'
  if (typeof response.body === 'string' || response.status === 404 || name === 'ws.sent_to_http_port') return 'address'
  return response.body.status === 'ok' ? 'ok' : 'onebot'
}

describe.each(RECORDED_DIALECTS)('%s', (dialect) => {
  test('every recorded answer is read as the right kind, with its retcode and wording', async () => {
    const replay = await replaying()
    const answered = recordedExchanges(dialect).filter(
      ({ name, response }) => response.body || response.status === null || name.startsWith('ws.auth.'),
    )
    for (const line of answered) {
      const { body } = line.response
      const outcome = await replay(line)
        .bot.read('any')
        .then(
          (data) => ({ kind: 'ok', data }),
          (failure) => failure,
        )
      expect(outcome.kind, line.name).toBe(expectedKind(line))
      if (outcome.kind === 'ok') expect(outcome.data, line.name).toEqual(body.data)
      if (outcome.kind !== 'onebot') continue
      expect(outcome.message, line.name).toContain(
        `retcode=${body.retcode}，协议端原话：${body.wording.split('\n')[0]}`,
      )
      expect(outcome.message, line.name).not.toContain('stack trace')
    }
    expect(answered.length).toBeGreaterThan(170)
  })

  test('an unknown group or member is a failure, even where the answer is ok', async () => {
    const replay = await replaying()
    for (const [name, ask] of [
      ['absent.group_info', (qq) => qq.api.getGroup(399999)],
      ['absent.member_list', (qq) => qq.api.listMembers(399999)],
      ['absent.member_info', (qq) => qq.api.getMember(300001, 20009)],
    ]) {
      expect(await failureOf(ask(replay(recorded(dialect, name)).qq)), name).toMatchObject({ kind: 'onebot' })
    }
  })

  test('every recorded event is understood', () => {
    for (const { name, event } of recordedEvents(dialect)) {
      // SnowLuma does not say whom the bot's own private message went to.
      const isUsable =
        event.post_type !== 'meta_event' && `${dialect} ${name}` !== 'snowluma event.message_sent.private'
      expect(toEvent(event)?.type, name).toBe(isUsable ? event.post_type.replace('_sent', '') : undefined)
      if (Array.isArray(event.message)) {
        expect(
          parseCq(event.raw_message).map(({ type }) => type),
          name,
        ).toEqual(event.message.map(({ type }) => type))
      }
    }
  })

  test('a message with nothing in it is no message', () => {
    expect(toEvent({ ...recorded(dialect, 'event.private.friend').event, message: [] })).toBeUndefined()
  })

  test('the mute of a member whose number is missing is not everyone’s', () => {
    const heard = new ReportedStates()
    heard.observe(toEvent({ ...recorded(dialect, 'event.notice.ban').event, user_id: 0 }))
    expect(heard.get('whole mute', [300001])).toBeUndefined()
    heard.observe(toEvent(recorded(dialect, 'event.notice.whole_ban').event))
    expect(heard.get('whole mute', [300001])).toBe(true)
  })

  test('a message updates its sender’s card in the member list, but not their rank', async () => {
    const roster = new Roster(() => true)
    await roster.members(300001, async () => [toMember({ user_id: 20002, role: 'member' })])
    roster.observe(toEvent(recorded(dialect, 'event.group.at_all').event))
    expect(roster.peek(300001, 20002)).toMatchObject({ card: '值班乙', role: 'member' })
  })

  test('a temporary session is a private chat, and CQ text is decoded', () => {
    const eventOf = (name) => toEvent(recorded(dialect, name).event)
    expect(eventOf('event.private.temp_session')).toMatchObject({
      chat: { type: 'private', id: 20004 },
      isTemporary: true,
    })
    expect(eventOf('event.group.at_all').sender).toEqual({
      userId: 20002,
      nickname: '管理乙',
      card: '值班乙',
      role: 'admin',
    })
    expect(eventOf('event.group.string_format').segments).toMatchObject([
      { type: 'at', data: { qq: '10001' } },
      { type: 'text', data: { text: ' a[1]&b,c' } },
      { type: 'face', data: { id: '14' } },
    ])
  })
})
