import QuickLRU from 'quick-lru'
import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { accountService, type Scope } from '../../../core/scope.ts'
import { HOUR } from '../../../core/time.ts'
import { qqAccount } from '../../../qq/account.ts'
import { QQ } from '../../../qq/qq.ts'
import { displayName } from '../../../qq/roster.ts'
import { route } from '../route.ts'

const MOST_FOUND = 20

interface Person {
  userId: number
  name: string
  nickname: string
}

/** Kept far longer than the roster keeps them: a stale name harms nothing, and frequent fetches endanger the account. */
const memberLists = accountService(
  'names for the panel',
  () => new QuickLRU<number, Promise<Person[]>>({ maxSize: 1000, maxAge: HOUR }),
)

/** The members of the listed groups. A group whose list QQ does not give is left out. */
async function everyone(account: Scope): Promise<Person[]> {
  const client = account.use(qqAccount)
  if (!client.online) return []
  const lists = account.use(memberLists)
  const people: Person[][] = []
  for (const group of account.use(configuration).listedGroups) {
    const list =
      lists.get(group) ??
      new QQ(client).api.listMembers(group).then(
        (members) => members.map((each) => ({ userId: each.userId, name: displayName(each), nickname: each.nickname })),
        () => [],
      )
    if (!lists.has(group)) lists.set(group, list)
    people.push(await list)
  }
  return people.flat()
}

/** By part of a number, a group card or a nickname. */
export async function findPeople(account: Scope, query: string): Promise<Person[]> {
  const matches = (await everyone(account)).filter((each) => Object.values(each).join(' ').includes(query))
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
