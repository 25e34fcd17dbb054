import { createHmac } from 'node:crypto'
import { SECOND } from '../../core/time.ts'

export const DINGTALK_HOST = 'oapi.dingtalk.com'
export const FEISHU_HOSTS = ['open.feishu.cn', 'open.larksuite.com']

const hmac = (key: string, text: string) => createHmac('sha256', key).update(text)

/** The request for a payload, signed as its receiver expects if there is a secret. */
export function requestFor(address: string, payload: object, secret: string | undefined, now = Date.now()) {
  const url = new URL(address)
  const headers: Record<string, string> = { 'content-type': 'application/json' }
  let body = JSON.stringify(payload)
  if (secret && url.hostname === DINGTALK_HOST) {
    url.searchParams.set('timestamp', String(now))
    url.searchParams.set('sign', hmac(secret, `${now}\n${secret}`).digest('base64'))
  } else if (secret && FEISHU_HOSTS.includes(url.hostname)) {
    const timestamp = String(Math.floor(now / SECOND))
    body = JSON.stringify({ ...payload, timestamp, sign: hmac(`${timestamp}\n${secret}`, '').digest('base64') })
  } else if (secret) headers['x-baibao-signature'] = `sha256=${hmac(secret, body).digest('hex')}`
  return { url: url.href, headers, body }
}
