import { createHash } from 'node:crypto'
import { Failure } from '../../core/failure.ts'
import { maskSecrets } from '../../core/secrets.ts'

/** A text's fingerprint. The editor sends it back, so that an edit of an outdated text can be refused. */
export const revisionOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16)

/** The editor is shown such a text with its secrets masked, so saving it would destroy them. */
export const holdsSecret = (text: string) => maskSecrets(text) !== text

export function assertNoSecret(stored: string): void {
  if (holdsSecret(stored)) throw new Failure('param', '它里面有配置过的密钥，面板看不到原文，所以不能在这里修改')
}
