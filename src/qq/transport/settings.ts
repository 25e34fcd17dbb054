import * as z from 'zod'
import { secret } from '../../core/config.ts'
import { SECOND } from '../../core/time.ts'

export const DEFAULT_TIMEOUT = 10_000
const LONGEST_TIMER_MS = 2 ** 31 - 1

export const address = (schemes: string[], example: string) =>
  z
    .string()
    .trim()
    .refine((url) => URL.canParse(url) && schemes.includes(new URL(url).protocol), `不是有效的地址，应形如 ${example}`)

export const listenAddress = z.string().regex(/^(\[[\da-f:]+\]|[\w.-]+):\d{1,5}$/i, '应形如 127.0.0.1:8080')
export const accessToken = secret.regex(/^[ -~]*$/, '令牌只能含英文字母、数字和半角符号')
export const timeoutMs = z.int().positive().max(LONGEST_TIMER_MS)

/** NapCat allows a send 10 s, and 1 s more for each 256 KiB. We must not give up first. */
const DEFAULT_SLOW_TIMEOUT = 90 * SECOND
const UPLOADED_BYTES_A_SECOND = 256 * 1024

/** For a send or an upload, which the other side can answer only once it has passed that many bytes on to QQ. */
export const slowTimeout = (bytes: number): number =>
  DEFAULT_SLOW_TIMEOUT + Math.floor(bytes / UPLOADED_BYTES_A_SECOND) * SECOND
