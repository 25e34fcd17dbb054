import type { Status } from '../../../api/status.ts'

/** Why nobody can chat with the bot on this account. */
export function obstacleOf({ problem, hearsEvents }: Status['accounts'][number]): string | undefined {
  return problem ?? (hearsEvents ? undefined : '只连了 HTTP，收不到消息。要聊天，改用正向或反向 WS。')
}
