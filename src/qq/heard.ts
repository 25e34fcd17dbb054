import { port } from '../core/scope.ts'
import type { Message } from './events.ts'

export type FindHeard = (messageId: number) => Promise<Message | undefined>

/** A message as it was stored, for a back end whose other side may have forgotten it. The host fills this in. */
export const findHeard = port<FindHeard>('find heard message')
