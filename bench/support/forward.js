// The least that can pass a tool call on to OneBot, on Node's built-in fetch and WebSocket.
const { ONEBOT_HTTP_URL, ONEBOT_WS_URL, ONEBOT_ACCESS_TOKEN, ONEBOT_TRANSPORT } = process.env

async function overHttp(action, params) {
  const response = await fetch(`${ONEBOT_HTTP_URL}/${action}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${ONEBOT_ACCESS_TOKEN}` },
    body: JSON.stringify(params),
    signal: AbortSignal.timeout(10_000),
  })
  return response.json()
}

const waiting = new Map()
let lastEcho = 0
let opening

async function overWebSocket(action, params) {
  opening ??= new Promise((resolve) => {
    const socket = new WebSocket(`${ONEBOT_WS_URL}?access_token=${ONEBOT_ACCESS_TOKEN}`)
    socket.onopen = () => resolve(socket)
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data)
      waiting.get(reply.echo)?.(reply)
      waiting.delete(reply.echo)
    }
  })
  const socket = await opening
  const echo = ++lastEcho
  socket.send(JSON.stringify({ action, params, echo }))
  return new Promise((resolve) => waiting.set(echo, resolve))
}

export async function forward({ name, arguments: params }) {
  const reply = await (ONEBOT_TRANSPORT === 'ws' ? overWebSocket : overHttp)(name, params)
  return { content: [{ type: 'text', text: JSON.stringify(reply.data, null, 2) }], isError: reply.retcode !== 0 }
}
