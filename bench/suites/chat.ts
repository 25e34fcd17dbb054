import { startBuiltHost } from '../support/built-host.ts'
import { median, percentile, tokens } from '../support/measure.ts'
import { GROUPS, OWNER, takeTurn } from '../support/turns.ts'

/** A request in the order that a provider caches it. */
const inCacheOrder = ({ body }) => JSON.stringify([body.tools, ...body.messages])

function freshTokens(request, previous) {
  const [text, earlier] = [inCacheOrder(request), inCacheOrder(previous)]
  let shared = 0
  while (shared < text.length && text[shared] === earlier[shared]) shared++
  return tokens(text.slice(shared))
}

export default async function chat() {
  const host = await startBuiltHost({ owner: OWNER, groups: GROUPS })
  try {
    const times = []
    for (let index = 0; index < 300; index++) times.push(await takeTurn(host, index))
    const [first, ...later] = host.model.requests.slice(0, 50 + Math.ceil(49 / 3))
    const fresh = later.map((request, index) => freshTokens(request, host.model.requests[index]))
    const definitions = tokens(first.body.tools)
    return [
      {
        name: 'Tool definitions in a chat request',
        value: definitions,
        unit: 'tokens',
        baseline: 'chatai-plugin 23,292',
        atMost: 1000,
      },
      {
        name: 'Fixed prefix: definitions, rules and default persona',
        value: definitions + tokens(first.system),
        unit: 'tokens',
        atMost: 3000,
      },
      {
        name: "Beyond the previous request's prefix over 50 turns, median",
        value: median(fresh),
        unit: 'tokens',
        atMost: 500,
      },
      { name: 'Host time per turn over 300 turns, sockets included, median', value: median(times), unit: 'ms' },
      { name: 'The same, p95', value: percentile(times, 0.95), unit: 'ms', atMost: 10 },
    ]
  } finally {
    await host.stop()
  }
}
