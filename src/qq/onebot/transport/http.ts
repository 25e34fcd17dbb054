import { ChannelFailure, connectFailure, displayUrl } from '../../transport/failures.ts'
import { openPoster, type Reply } from '../../transport/poster.ts'
import { type Fields, parseFields } from '../../values.ts'
import { TOKEN_HINT, wordingOf } from '../refusal.ts'
import { addressFailure, type Channel } from './channel.ts'

export async function openHttpChannel(url: string, token: string | undefined): Promise<Channel> {
  const poster = await openPoster(url, token)
  const where = displayUrl(url)
  let wantsActionInBody = false
  return {
    async request(action, params, timeoutMs) {
      const post = async (body: object) =>
        interpret(where, await poster.post(encodeURIComponent(action), body, timeoutMs))
      if (!wantsActionInBody) {
        const reply = await post(params)
        // Napuketto ignores the path, and has then done nothing.
        if (reply.retcode !== 404 || !/缺少 ?action/.test(wordingOf(reply))) return reply
        wantsActionInBody = true
      }
      // The usual form stays in place, since another implementation may come to this address.
      return post({ ...params, action, params })
    },
    close: () => poster.close(),
  }
}

function interpret(where: string, { status, body }: Reply): Fields {
  const envelope = parseFields(body)
  const hasRetcode = envelope.retcode !== undefined
  if (status === 200 && hasRetcode) return envelope

  const wording = wordingOf(envelope)
  const observed = [`HTTP ${status}`, hasRetcode && `retcode=${envelope.retcode}`, wording && `协议端原话：${wording}`]
    .filter(Boolean)
    .join('，')
  if (status === 401 || status === 403) {
    throw new ChannelFailure('auth', `${where} 不认这个令牌（${observed}）`, TOKEN_HINT, true)
  }
  // LLOneBot answers an unknown action with 404 too, but says so.
  if (hasRetcode && (status !== 404 || /API/i.test(wording))) return envelope
  if (status >= 500) throw connectFailure(where, observed, true)
  throw addressFailure(where, observed, true)
}
