import { createDecipheriv, randomBytes } from 'node:crypto'
import { Failure, messageOf } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { clip } from '../../core/text.ts'
import { asFields, asNumber, asText, type Fields } from '../values.ts'
import { exchange } from './client.ts'

const TENCENT_PORTAL = 'https://q.qq.com'
const STATUS = { done: 2, expired: 3 }
const [NONCE_BYTES, TAG_BYTES] = [12, 16]
/** Tencent neither documents this way nor promises to keep it. */
const BY_HAND = { hint: '改用手动填写：到 q.qq.com 创建机器人，复制它的 AppID 和 AppSecret' }

export interface BoundBot {
  appId: string
  appSecret: string
  /** Who scanned, as this bot knows them. QQ does not always say. */
  scannerOpenId: string | undefined
}

export interface QrBinding {
  /** To be scanned with mobile QQ. */
  url: string
  poll(): Promise<'waiting' | 'expired' | BoundBot>
}

/** Starts getting a bot's credentials by QR code. They come encrypted, under a key that only this object holds. */
export async function startQrBinding(scope: Scope, portalUrl = TENCENT_PORTAL): Promise<QrBinding> {
  const portal = portalUrl.replace(/\/+$/, '')
  const key = randomBytes(32)
  async function post(action: string, body: object): Promise<Fields> {
    const { retcode, msg, data } = await exchange(scope, 'POST', `${portal}/lite/${action}`, body).catch(
      (cause: unknown) => {
        throw new Failure('service', `扫码绑定没有成功：${messageOf(cause)}`, { ...BY_HAND, cause })
      },
    )
    if (asNumber(retcode) === 0 && data) return asFields(data)
    throw new Failure('service', `扫码绑定没有成功：${clip(asText(msg), 100) || 'QQ 的回答不是预期的格式'}`, BY_HAND)
  }

  const task_id = asText((await post('create_bind_task', { key: key.toString('base64') })).task_id)
  return {
    url: `${portal}/qqbot/openclaw/connect.html?${new URLSearchParams({ task_id, source: 'baibao', _wv: '2' })}`,
    async poll() {
      const { status, bot_appid, bot_encrypt_secret, user_openid } = await post('poll_bind_result', { task_id })
      if (asNumber(status) !== STATUS.done) return asNumber(status) === STATUS.expired ? 'expired' : 'waiting'
      const appSecret = decrypt(Buffer.from(asText(bot_encrypt_secret), 'base64'), key)
      return { appId: asText(bot_appid), appSecret, scannerOpenId: asText(user_openid) || undefined }
    },
  }
}

function decrypt(sealed: Buffer, key: Buffer): string {
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES))
    return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString()
  } catch (cause) {
    throw new Failure('service', '扫码绑定没有成功：解不开 QQ 给的 AppSecret', { ...BY_HAND, cause })
  }
}
