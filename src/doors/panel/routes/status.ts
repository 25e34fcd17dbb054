import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { folders } from '../../../core/home.ts'
import type { Scope } from '../../../core/scope.ts'
import { coreSettings, qqNumber } from '../../../core/settings.ts'
import { VERSION } from '../../../core/version.ts'
import { modelFallback } from '../../../llm/fallback.ts'
import { modelSettings } from '../../../llm/settings.ts'
import { qqAccount } from '../../../qq/account.ts'
import { QQ } from '../../../qq/qq.ts'
import { healthOf } from '../health.ts'
import { playground } from '../playground.ts'
import { route } from '../route.ts'
import { answersTo } from './people.ts'

function connectionOf(account: Scope, index: number) {
  const client = account.use(qqAccount)
  const { online, problem, hearsEvents, connection } = client
  // The answer shows on the next look.
  if (online) client.implementation().catch(() => {})
  const [selfId, implementation] = [client.knownSelfId, client.knownImplementation?.label]
  return { index, protocol: connection.protocol.key, selfId, implementation, online, hearsEvents, problem }
}

export const statusRoutes = {
  'GET /status': route({}, async (_input, { root, host }) => {
    const config = root.use(configuration)
    const { timezone, owners } = config.read(coreSettings)
    return {
      version: VERSION,
      timezone,
      isSimulated: host.accounts.isSimulated,
      accounts: host.accounts.active.map(connectionOf),
      health: await healthOf(host),
      hasPlayground: root.use(playground).isOpen,
      hasModel: config.read(modelSettings).models.chat.length > 0,
      models: root.use(modelFallback).health(),
      hasOwner: owners.length > 0,
      listedGroups: config.listedGroups,
      stdio: { command: process.execPath, args: [process.argv[1], 'mcp', '--home', root.use(folders).home] },
    }
  }),

  /** Each account's nickname, by its number, as far as QQ answers. */
  'GET /qq/nicknames': route({}, async (_input, { host }) => {
    const logins = await Promise.allSettled(
      host.accounts.active.map((each) => new QQ(each.use(qqAccount)).api.getLogin()),
    )
    const answered = logins.flatMap((login) => (login.status === 'fulfilled' ? login.value : []))
    return Object.fromEntries(answered.map(({ user_id, nickname }) => [user_id, nickname]))
  }),

  // What is offered here gets saved, so the simulator's numbers, which may be real people's, are never offered.
  'GET /qq/groups': route({}, async (_input, context) =>
    context.host.accounts.isSimulated ? [] : new QQ(context.account.use(qqAccount)).api.listGroups(),
  ),

  'GET /qq/members': route({ group: qqNumber, query: z.string().default('') }, async ({ group, query }, context) => {
    if (context.host.accounts.isSimulated) return []
    return (await new QQ(context.account.use(qqAccount)).api.listMembers(group))
      .filter(({ userId, card, nickname }) => answersTo(query)([userId, card, nickname]))
      .map(({ userId, card, nickname, role }) => ({ userId, name: card || nickname, role }))
      .slice(0, 20)
  }),
}
