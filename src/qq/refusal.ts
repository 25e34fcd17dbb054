import { Failure } from '../core/failure.ts'

export type RefusalClass =
  | 'unknown outcome'
  | 'unsupported'
  | 'offline'
  | 'rate'
  | 'permission'
  | 'missing'
  | 'send failed'
  /** The chat does not let the bot speak unprompted. It can again once someone writes there. */
  | 'switch off'

export const UNKNOWN_OUTCOME = '结果未知，操作可能已经生效'
export const DO_NOT_REPEAT = '不要重试，先查询确认'

/** The other side received the request and said no. Only the outbox may try again. */
export class Refusal extends Failure {
  readonly class: RefusalClass | undefined

  constructor(kind: Failure['kind'], message: string, details: { class?: RefusalClass; hint?: string }) {
    super(kind, message, { hint: details.hint, outcomeUnknown: details.class === 'unknown outcome' })
    this.class = details.class
  }
}

export function noSuchGroup(groupId: number): Failure {
  return new Failure('onebot', `目标不存在：机器人不在群 ${groupId} 里，或没有这个群`, {
    hint: '用 get_group_list 核对群号',
  })
}

export function noSuchMember(groupId: number, userId: number): Failure {
  return new Failure('onebot', `目标不存在：${userId} 不在群 ${groupId} 里`, { hint: '核对群号和 QQ 号' })
}

/** For an `ok` that a look at the result has proved wrong. */
export function hadNoEffect(action: string): Failure {
  return new Failure('onebot', `${action} 失败：协议端回了成功，但 QQ 里没有生效`, {
    hint: '多半是机器人权限不足，或 QQ 不接受这个内容',
  })
}
