import { Failure } from '../../core/failure.ts'
import { isServed } from '../../runtime/admission.ts'
import type { Mandate } from '../../runtime/standing-rights.ts'
import type { Task } from './task.ts'

export function mandateOf({ creator, chat }: Task): Mandate {
  return {
    creator,
    tool: 'delegate',
    askedIn: chat,
    demand({ scope }) {
      if (chat && !isServed(scope, chat)) throw new Failure('denied', '这个会话已经停用')
    },
  }
}
