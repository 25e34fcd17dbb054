import type { Scope } from '../../core/scope.ts'
import { groupChat } from '../../qq/chat.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { isAtLeast } from '../../runtime/roles.ts'
import { type Standing, standingOf } from '../../runtime/standing-rights.ts'
import { type Rule, toolsOf } from './rule.ts'

/** Whether its creator could still set the rule, and as whom it then acts. */
export function standingOfRule(scope: Scope, { creator, groupId, terms }: Rule): Promise<Standing> {
  const { registry, policy } = scope.use(pipeline)
  const chat = groupChat(groupId)
  const isAboveGroup = isAtLeast(policy.roleOf({ via: 'rule', userId: creator.userId }), 'admin')
  return standingOf(scope, {
    creator,
    tool: 'set_rule',
    askedIn: isAboveGroup ? undefined : chat,
    // A rank that QQ cannot tell stops one firing, but must not end the rule.
    trustsUnknownRank: true,
    demand(plan) {
      plan.touch(chat)
      for (const { tool: name } of toolsOf(terms)) {
        const tool = registry.find(name)
        const obstacle = tool && policy.obstacle(tool, { ...plan.caller, chat })
        if (obstacle?.kind === 'denied') throw obstacle
      }
    },
  })
}
