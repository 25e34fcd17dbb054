import QuickLRU from 'quick-lru'
import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { accountService, type Scope } from '../../../core/scope.ts'
import { HOUR, MINUTE } from '../../../core/time.ts'
import { qqAccount } from '../../../qq/account.ts'
import { QQ } from '../../../qq/qq.ts'
import { displayName } from '../../../qq/roster.ts'
import { route } from '../route.ts'

const MOST_FOUND = 20
const RETRY_AFTER = 2 * MINUTE

interface Person {
  userId: number
  name: string
  nickname: string
}

/** Kept far longer than the roster keeps them: a stale name harms nothing, and frequent fetches endanger the account. */
const memberLists = accountService(
  'names for the panel',
  () => new QuickLRU<number | 'friends', Promise<Person[]>>({ maxSize: 1000, maxAge: HOUR }),
)

async function fetchPeople({ api }: QQ, from: number | 'friends'): Promise<Person[]> {
  if (from === 'friends')
    return (await api.listFriends()).map(({ user_id, nickname }) => ({ userId: user_id, name: nickname, nickname }))
  return (await api.listMembers(from)).map((each) => ({
    userId: each.userId,
    name: displayName(each),
    nickname: each.nickname,
  }))
}

/** The members of the listed groups, then the friends. A list that QQ does not give is left out, and asked for again soon. */
async function everyone(account: Scope): Promise<Person[]> {
  const client = account.use(qqAccount)
  if (!client.online) return []
  const lists = account.use(memberLists)
  const people: Person[][] = []
  for (const key of [...account.use(configuration).listedGroups, 'friends' as const]) {
    const list =
      lists.get(key) ??
      fetchPeople(new QQ(client), key).catch(() => {
        lists.set(key, Promise.resolve([]), { maxAge: RETRY_AFTER })
        return []
      })
    if (!lists.has(key)) lists.set(key, list)
    people.push(await list)
  }
  return people.flat()
}

const folded = (text: string) => text.normalize('NFKC').toLowerCase()

/** Whether a person's number or one of their names holds these words, in any case and width. */
export const answersTo = (words: string) => (person: object) =>
  folded(Object.values(person).join(' ')).includes(folded(words))

/** By part of a number, a group card or a nickname. */
export async function findPeople(account: Scope, query: string): Promise<Person[]> {
  const matches = (await everyone(account)).filter(answersTo(query))
  return [...new Map(matches.map((each) => [each.userId, each])).values()].slice(0, MOST_FOUND)
}

export const peopleRoutes = {
  // The simulator's numbers, which may be real people's, are never offered for saving.
  'GET /qq/people': route({ query: z.string().max(200).default('') }, async ({ query }, context) =>
    context.host.accounts.isSimulated ? [] : findPeople(context.account, query),
  ),

  /** `ids` are joined by commas. One whose name is not known is left out. */
  'GET /qq/names': route({ ids: z.string().default('') }, async ({ ids }, { account }) => {
    const wanted = new Set(ids.split(',').map(Number))
    const found = (await everyone(account)).filter(({ userId }) => wanted.has(userId))
    // The first group's name for a person wins.
    return Object.fromEntries(found.toReversed().map(({ userId, name }) => [userId, name]))
  }),
}
