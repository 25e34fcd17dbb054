import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { coreSettings, qqNumber } from '../../core/settings.ts'
import { MINUTE, zoneOffset } from '../../core/time.ts'
import { groupChat } from '../../qq/chat.ts'
import { groupAndPerson, listFilters } from '../../runtime/panel/places.ts'
import { paging, route } from '../../runtime/panel/route.ts'
import { detailOf, findTurns, requestOf, runningTurns, waitingMessages } from './reading.ts'
import { OUTCOMES } from './verdict.ts'

const MOST_WORDS = 5

const filter = {
  group_id: qqNumber.optional(),
  user_id: qqNumber.optional(),
  outcome: z.enum(OUTCOMES).optional(),
  ...listFilters,
  /** The last minute to show, on the clock of the configured zone. */
  until: z.iso.datetime({ local: true, precision: -1 }).optional(),
  limit: z.int().min(1).max(500).default(200),
  ...paging,
}

function endOf(minute: string, zone: string): number {
  const inUtc = Date.parse(`${minute.replace('Z', '')}Z`) + MINUTE
  return inUtc - zoneOffset(inUtc, zone)
}

export const turnRoutes = {
  'GET /turns': route(filter, ({ group_id, user_id, outcome, place, query = '', until, limit, page }, { account }) => {
    const { chat, person } = groupAndPerson(place)
    const wanted = {
      chat: group_id ? groupChat(group_id) : chat,
      userId: user_id ?? person,
      outcome,
      words: query
        .split(/[\s\0]+/)
        .filter(Boolean)
        .slice(0, MOST_WORDS),
      until: until ? endOf(until, account.use(configuration).read(coreSettings).timezone) : undefined,
    }
    const rows = findTurns(account, wanted, (page - 1) * limit, limit + 1)
    return {
      rows: rows.slice(0, limit),
      running: page === 1 ? [...waitingMessages(account, wanted), ...runningTurns(account, wanted)] : [],
      // Counting every match would cost a search of the whole week.
      pages: page + Number(rows.length > limit),
    }
  }),

  /** Null once the turn has been erased. */
  'GET /turns/detail': route({ id: z.string() }, ({ id }, { account }) => detailOf(account, id) ?? null),

  'GET /turns/request': route(
    { id: z.string(), index: z.int().min(0) },
    ({ id, index }, { account }) => requestOf(account, id, index) ?? null,
  ),
}
