import { setTimeout as sleep } from 'node:timers/promises'
import { PROTOCOLS } from '../../test/support/model-protocols.ts'
import { eventsOf } from '../../test/support/model-streams.ts'
import { tokens } from '../support/measure.ts'

export const ANSWER = '好的，没问题'
const MODEL_MS = 1000

/**
 * The one model that both bots talk to. It mutes `targets`, one a step, and then answers. It knows nothing of who is
 * asking: a tool, a person's number and `done` are used only if the request shows them. Returns each request's tokens.
 */
export function playModel(server, targets) {
  const left = [...targets]
  const inputs = []

  function nextCall({ tools = [], messages }) {
    const listed = (name) => tools.find((tool) => tool.function.name === name)?.function
    const shown = JSON.stringify(messages.filter(({ role }) => role !== 'assistant'))
    if (left.length === 0 || !shown.includes(left[0])) return undefined
    if (!listed('mute_member') && !shown.includes('mute_member(')) {
      return listed('tool_search') && { name: 'tool_search', arguments: { query: '禁言' } }
    }
    const mute = { name: 'mute_member', arguments: { user_id: left.shift(), duration: 600 } }
    if (listed('mute_member')) return mute
    const mayClose = left.length === 0 && 'done' in listed('call_tool').parameters.properties
    return { name: 'call_tool', arguments: { ...mute, ...(mayClose && { done: ANSWER }) } }
  }

  // An endpoint, because the server's own route refuses fields that AstrBot may send and baibao must not.
  server.endpoints['/v1/chat/completions'] = async ({ bytes }) => {
    const thinking = sleep(MODEL_MS)
    const body = JSON.parse(bytes)
    const input = tokens([body.tools, body.messages])
    inputs.push(input)
    const call = nextCall(body)
    const whole = PROTOCOLS.openai.write({
      text: call ? undefined : ANSWER,
      calls: call ? [{ id: `call_${server.hits}`, ...call }] : [],
      usage: { input, cached: 0, output: 10 },
    })
    await thinking
    return body.stream ? { stream: [eventsOf('openai', whole).join('')] } : { body: whole }
  }
  return inputs
}
