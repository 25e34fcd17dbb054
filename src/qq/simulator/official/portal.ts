import { createCipheriv, randomBytes, randomUUID } from 'node:crypto'
import { asText, type Fields } from '../../values.ts'
import { BoundedMap, MEBIBYTE } from '../bounded.ts'
import { type Platform, simulatedOpenId } from './platform.ts'

/** `q.qq.com`'s part: it hands a bot's credentials to whoever showed the QR code that its creator scanned. */
export class Portal {
  readonly #platform: Platform
  readonly #tasks = new BoundedMap<string, { key: string; result: Fields }>({ count: 20, bytes: MEBIBYTE })

  constructor(platform: Platform) {
    this.#platform = platform
  }

  answer(path: string, body: Fields): object {
    const key = asText(body.key)
    if (path === '/lite/create_bind_task' && Buffer.from(key, 'base64').length === 32) {
      const task_id = randomUUID()
      this.#tasks.set(task_id, { key, result: { status: 1 } })
      return { retcode: 0, msg: 'success', data: { task_id } }
    }
    const task = path === '/lite/poll_bind_result' && this.#tasks.get(asText(body.task_id))
    return task ? { retcode: 0, msg: 'success', data: task.result } : { retcode: 30001, msg: '参数错误' }
  }

  /** Someone scans the latest code, and agrees. */
  scan(userId: number): void {
    const task = this.#tasks.values().at(-1)
    if (!task) return
    const nonce = randomBytes(12)
    const cipher = createCipheriv('aes-256-gcm', Buffer.from(task.key, 'base64'), nonce)
    const sealed = Buffer.concat([nonce, cipher.update(this.#platform.secret), cipher.final(), cipher.getAuthTag()])
    const [bot_appid, user_openid] = [this.#platform.appId, simulatedOpenId(userId)]
    task.result = { status: 2, bot_appid, bot_encrypt_secret: sealed.toString('base64'), user_openid }
  }

  expire(): void {
    for (const task of this.#tasks.values()) task.result = { status: 3 }
  }
}
