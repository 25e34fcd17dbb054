import { Failure } from '../core/failure.ts'
import { QqWeb } from '../qq-web/client.ts'
import type { ToolContext } from './context.ts'
import { deployment } from './policy.ts'

/** QQ's web pages, as this call's account. */
export function webOf({ scope, qq, signal }: ToolContext): QqWeb {
  if (scope.use(deployment).simulated) {
    throw new Failure('unsupported', '模拟器里的账号不能登录 QQ 的网页', { hint: '连上真实的 QQ 之后再试' })
  }
  return new QqWeb(scope, qq, signal)
}
