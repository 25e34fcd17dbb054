import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import { SECOND } from '../../core/time.ts'
import { isSameChat } from '../../qq/chat.ts'
import { defineTool } from '../../runtime/tool.ts'

/** In seconds. Kept short, because the chat's other turns are held up meanwhile. */
const LONGEST_WAIT = 30

export const wait = defineTool({
  name: 'wait',
  category: 'context',
  description: '对方还没说完时等几秒，有新消息就继续',
  effect: 'read',
  role: 'member',
  traits: ['core'],
  needs: { chat: true, host: true },
  input: z.object({ seconds: z.number().nonnegative(), reason: z.string().max(200).optional() }),
  async run({ seconds }, { qq, target, signal }) {
    const arrival = new AbortController()
    const unsubscribe = qq.account.events.on('message', (event) => {
      if (event.sender.userId === event.selfId) return
      if (isSameChat(event.chat, target)) arrival.abort()
    })
    const delay = Math.min(seconds, LONGEST_WAIT) * SECOND
    await sleep(delay, undefined, { signal: AbortSignal.any([signal, arrival.signal]) }).catch(() => {})
    unsubscribe()
    signal.throwIfAborted()
    return arrival.signal.aborted ? '有新消息' : '没有新消息'
  },
})
