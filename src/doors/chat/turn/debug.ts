import type { TurnTrace } from '../../../conversation/traces.ts'
import { WAKE_REASONS } from '../../../conversation/wake.ts'
import { maskedJson } from '../../../core/secrets.ts'
import { shortened } from '../../../core/text.ts'

const SHOWN_CHARS = 200

const brief = (text: string) => shortened(text, SHOWN_CHARS)

/** A turn as debug mode shows it. */
export function describeTrace({ reason, offered, calls, steps, tokens, end, failure, ...time }: TurnTrace): string {
  return [
    `调试：${WAKE_REASONS[reason]}，${steps} 步，${Math.round(time.milliseconds)} ms（模型 ${Math.round(time.modelMilliseconds)} ms），${failure ?? end}`,
    `token：输入 ${tokens.input}（缓存 ${tokens.cached}），输出 ${tokens.output}`,
    ...(offered.length > 0 ? [`预选工具：${offered.join('、')}`] : []),
    ...calls.map(
      ({ name, arguments: args, milliseconds, result }) =>
        `${name} ${brief(maskedJson(args))}（${Math.round(milliseconds)} ms）\n→ ${brief(result)}`,
    ),
  ].join('\n')
}
