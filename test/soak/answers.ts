import { UNKNOWN_OUTCOME } from '../../src/qq/refusal.ts'

/** A turn is held in memory, so one that is running when the host is killed ends with it. */
const RUNNING_MS = 3500
const SAME_BURST_MS = 10_000

export const APOLOGY = /答不上来|没能做完/

/** Sorts the requests that the host received and whose reply never arrived by what became of them. */
export function unanswered({ requests, received, writes, killedAt, apologies }, log) {
  const unsure = log
    .split('\n')
    .filter((line) => line.includes(UNKNOWN_OUTCOME))
    .flatMap((line) => /(?:没能回复|没能向)群 ?(\d+)/.exec(line)?.[1] ?? [])
    .map(Number)
  const told = [...apologies]
  const takeFrom = (groups, groupId) => groups.includes(groupId) && groups.splice(groups.indexOf(groupId), 1)
  const isAnswered = ({ id }) => writes.has(`reply#${id}`)
  const fateOf = ({ id, groupId, userId, time }) => {
    const sharesTurn = (other) =>
      other.id > id && other.groupId === groupId && other.userId === userId && other.time - time < SAME_BURST_MS
    if (requests.some((other) => sharesTurn(other) && isAnswered(other))) return 'merged'
    if (killedAt.some((killed) => killed >= time && killed - time < RUNNING_MS)) return 'killed'
    if (takeFrom(told, groupId)) return 'apologised'
    return takeFrom(unsure, groupId) ? 'unsure' : 'lost'
  }
  const fates = { merged: [], killed: [], apologised: [], unsure: [], lost: [] }
  for (const request of requests) {
    if (received[request.id] && !isAnswered(request)) fates[fateOf(request)].push(`${request.id} (${request.phase})`)
  }
  return fates
}
