import type { Message } from '../../messages.ts'
import type { Group, Member, Person } from '../../world.ts'
import type { Dialect, PerDialect } from '../dialect-names.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import { Refusal } from '../refusal.ts'
import type { Action } from './action.ts'

type Wordings = Partial<PerDialect<string>>

// Each finder refuses as the dialects usually do. `wordings` is for an action that words it in its own way.

export function groupOf(params: Params, qq: Qq, wordings?: Wordings): Group {
  const usual = { default: 'no such group', llonebot: '群不存在', 'go-cqhttp': 'GROUP_NOT_FOUND 群聊不存在' }
  return qq.world.group(params.number('group_id')) ?? qq.refuse({ ...usual, ...wordings })
}

export function memberOf(params: Params, qq: Qq, wordings?: Wordings): Member {
  const usual = { default: 'user not in group', 'go-cqhttp': 'MEMBER_NOT_FOUND 群员不存在' }
  return groupOf(params, qq).members.get(params.number('user_id')) ?? qq.refuse({ ...usual, ...wordings })
}

export function personOf(params: Params, qq: Qq): Person {
  return qq.world.people.get(params.number('user_id')) ?? qq.refuse({ default: 'user not found', napcat: 'uid error' })
}

/** SnowLuma still finds a message that was recalled, and Napuketto what is left of it. */
export function messageOf(params: Params, qq: Qq, wordings?: Wordings): Message {
  const message = qq.world.messages.get(params.number('message_id'))
  if (message && !qq.forgotten.has(message.id) && (!message.recalled || qq.is('snowluma', 'napuketto'))) return message
  return qq.refuse({
    default: '消息不存在',
    snowluma: 'message not found',
    'go-cqhttp': 'MSG_NOT_FOUND 消息不存在',
    ...wordings,
  })
}

/** QQ's refusal for want of rank. SnowLuma names the QQ `command` that failed. */
export function deny(qq: Qq, command: string, wordings?: Wordings): never {
  return qq.refuse({
    default: 'permission denied',
    snowluma: `OIDB error 9001 on ${command}: permission denied`,
    'go-cqhttp': 'NOT_MANAGEABLE 机器人权限不足',
    ...wordings,
  })
}

/** On these dialects the action does not look at QQ's answer: it says ok when nothing happened. */
export function uncheckedOn(dialects: Dialect[], action: Action): Action {
  return (params, qq) => {
    try {
      return action(params, qq)
    } catch (error) {
      if (error instanceof Refusal && qq.is(...dialects)) return null
      throw error
    }
  }
}
