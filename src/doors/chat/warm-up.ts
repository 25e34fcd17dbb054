import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises'
import { exchanges } from '../../conversation/exchanges.ts'
import { configuration } from '../../core/config.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { gaps } from '../../history/gaps.ts'
import { models } from '../../llm/models.ts'
import { unguardedPool } from '../../net/pool.ts'
import { qqAccount } from '../../qq/account.ts'
import { accountId } from '../../qq/account-id.ts'
import { chatKey, groupChat, privateChat } from '../../qq/chat.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { likelyTools } from './turn/prompt.ts'
import { listedTools } from './turn/toolbox.ts'

/** Lets whatever follows a connection go first. */
const DELAY_MS = 100
/** Few, because QQ distrusts an account that reads history without end. A busy chat is filled at its next message. */
const FILLED_CHATS = 10
const SAMPLE = '把他禁言十分钟'

/** Once the account is online, does ahead of time what the first answer would otherwise wait for. It asks no model. */
export function warmUpOnceOnline(scope: Scope): void {
  const account = scope.use(qqAccount)
  const closing = new AbortController()
  const { signal } = closing
  let loading: Promise<unknown> | undefined
  const start = () => {
    if (loading || !account.online) return
    const loaded = sleep(DELAY_MS, undefined, { signal, ref: false }).then(() => load(scope, signal))
    loading = loaded.catch(() => {})
    loaded
      .then(() => fillLikelyChats(scope, signal))
      .catch((error: unknown) => signal.aborted || scope.use(logger).debug('没能提前准备好对话', error))
  }
  const unsubscribe = account.events.on('status', start)
  scope.onClose(() => {
    unsubscribe()
    closing.abort()
    return loading
  })
  start()
}

/** The tool index, the provider's library and the HTTP client, with a pause after each for messages that have come. */
async function load(scope: Scope, signal: AbortSignal): Promise<void> {
  if (!scope.use(models).has('chat')) return
  const caller = { via: 'chat', chat: privateChat(scope.use(accountId).known) } as const
  const tools = listedTools(scope.use(pipeline), caller)
  await likelyTools(scope.use(pipeline), caller, SAMPLE, tools)
  await breathe(undefined, { signal })
  await scope.use(models).rehearse({ tools, messages: [{ role: 'user', text: SAMPLE }] })
  await breathe(undefined, { signal })
  await scope.use(unguardedPool).agent()
}

/** A chat's first turn after a start waits for the messages that it missed meanwhile. */
async function fillLikelyChats(scope: Scope, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted()
  if (!scope.use(models).has('chat')) return
  const likely = [
    ...scope.use(exchanges).latestChats(FILLED_CHATS),
    ...scope.use(configuration).listedGroups.map(groupChat),
  ]
  for (const chat of [...new Map(likely.map((each) => [chatKey(each), each])).values()].slice(0, FILLED_CHATS)) {
    await scope.use(gaps).fill(chat)
    signal.throwIfAborted()
  }
}
