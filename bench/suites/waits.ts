import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { toolCall } from '../../test/support/model-server.ts'
import { nextMessage, startBuiltHost } from '../support/built-host.ts'
import { median, tokens } from '../support/measure.ts'

// What a person waits, from their message to the answer, with default pauses and a scripted model that takes 1 s.

const [OWNER, GROUP, TARGET] = [20001, 300001, 20004]
const MODEL_MS = 1000
const ROUNDS = 9
const IDLE_MS = 2000

const mute = { name: 'mute_member', arguments: { user_id: TARGET, duration: 600 }, done: '好，已禁言十分钟' }

async function timeAnswer({ sim, model }, text, answer) {
  const before = model.requests.length
  model.script(() => sleep(MODEL_MS, answer))
  const started = performance.now()
  sim.say({ groupId: GROUP, userId: OWNER, message: [atSegment(sim.selfId), textSegment(` ${text}`)] })
  await nextMessage(sim)
  const milliseconds = performance.now() - started
  const requests = model.requests.slice(before)
  // Lets the turn end, so that the next message is not queued behind it.
  await sleep(100)
  const input = requests.reduce((sum, { body }) => sum + tokens([body.tools, body.messages]), 0)
  return { milliseconds, requests: requests.length, input }
}

/** The first round meets a chat with no history, `idle` milliseconds after the host has connected. */
async function rounds(text, answer, { idle = IDLE_MS, count = ROUNDS } = {}) {
  const configure = ({ chat: _, sending: __, ...defaults }) => defaults
  const host = await startBuiltHost({ owner: OWNER, groups: [GROUP], configure })
  try {
    await sleep(idle)
    const all = []
    for (let round = 0; round <= count; round++) all.push(await timeAnswer(host, text, answer))
    const [first, ...later] = all
    const wait = median(later.map(({ milliseconds }) => milliseconds))
    return { first, wait, mutes: host.sim.received('set_group_ban').length }
  } finally {
    await host.stop()
  }
}

export default async function waits() {
  const mention = await rounds('你好', '你好呀')
  const atOnce = await rounds('你好', '你好呀', { idle: 0, count: 1 })
  const job = await rounds('把小明禁言十分钟', toolCall('call_tool', mute))
  assert.equal(job.mutes, ROUNDS + 1)
  return [
    { name: 'A mention, median', value: mention.wait, unit: 'ms', atMost: MODEL_MS + 15 },
    { name: 'The first mention, 2 s after a start', value: mention.first.milliseconds, unit: 'ms' },
    { name: 'The same, the moment that it connects', value: atOnce.first.milliseconds, unit: 'ms' },
    { name: 'A mute, median', value: job.wait, unit: 'ms', atMost: 1060 },
    { name: 'The first mute, 2 s after a start', value: job.first.milliseconds, unit: 'ms' },
    { name: 'Requests for a mute', value: job.first.requests, atMost: 1 },
    { name: 'Input for a mute', value: job.first.input, unit: 'tokens', atMost: 1750 },
  ]
}
