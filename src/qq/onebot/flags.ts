import type { RequestEvent } from '../events.ts'

// SnowLuma's flags say what they are for. 1.11 writes `add:group:uid` or `invite:group:uid` in an event and
// `type:group:uid` in its list. 1.14 writes `slreq:1:sequence:group:type:filtered` in both.

/** Someone whom a member has invited. */
export const GUEST = '22'
/** By QQ's type. The others are notices, such as that someone left. */
export const KINDS: Record<string, RequestEvent['kind'] | undefined> = { 1: 'join', 2: 'invite', [GUEST]: 'join' }

/** It names one request, and goes to QQ unchecked. */
export const isExact = (flag: string) => flag.startsWith('slreq:')

export const typeIn = (flag: string) => (isExact(flag) ? flag.split(':')[4] : /^(\d+):/.exec(flag)?.[1])

/** The flag that answers a listed request. In 1.11 only an applicant's event flag finds that very person. */
export function answerableFlag(listed: string): string {
  if (isExact(listed)) return listed
  return /^(1|22):\d+:./.test(listed) ? listed.replace(/^\d+/, 'add') : ''
}
