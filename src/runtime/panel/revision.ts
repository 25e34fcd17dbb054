import { createHash } from 'node:crypto'
import { maskSecrets } from '../../core/secrets.ts'

/** What an editor is given with a text, and hands back to show which one it changed. */
export const revisionOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16)

/** Such a text reaches the editor with stars in it, and saving them would destroy it. */
export const holdsSecret = (text: string) => maskSecrets(text) !== text
