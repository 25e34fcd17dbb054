import type { CallTrace } from '../../../conversation/turn-events.ts'
import { isDirect } from '../../../conversation/wake.ts'
import type { Scope } from '../../../core/scope.ts'
import { plainText } from '../../../qq/segments.ts'
import type { TurnCause } from '../cause.ts'
import { isSilence, isWrite } from './ending.ts'

const ASSENT =
  '好|嗯|恩|哦|噢|喔|行|哈|嘿|呵|嘻|对|是的|可以|收到|明白|知道|了解|懂|没事|没问题|算了|ok(?:ay|k)?|get|6|牛|厉害|不错|赞'
const FILLER = '的|了|啦|吧|啊|呀|哒|嘞|滴|那|就|我|先|去|要|太|真|非常|十分|大家'
const FAREWELL =
  '谢|多谢|感谢|感恩|辛苦|麻烦你?了|再见|拜|88|晚安|睡|走了|下了|溜了|这样|(?:明天|回头|下次|改天)再?[见聊]|回见|不用|别回|thank|thx|3q|bye'
/** Assent, then perhaps thanks or a goodbye with a few words of its own, as in 好的谢谢你啦. */
const PARTING = new RegExp(`^(?:${ASSENT}|${FILLER}| )*(?:(?:${FAREWELL})[^吗么呢几谁哪怎啥请再把]{0,8})?$`, 'i')
const LONGEST_PARTING = 60

const isParting = (text: string) =>
  text.length <= LONGEST_PARTING &&
  !/[?？]/.test(text) &&
  text.split(/[^\p{L}\p{N} ]+|(?<![a-z]) +/iu).every((clause) => PARTING.test(clause.trim()))

/** What to tell a model that has left someone who addressed it without a word or a deed. Thanks need no answer. */
export function objectionToSilence(scope: Scope, cause: TurnCause, calls: CallTrace[], text: string) {
  if (!isDirect(cause.reason) || !isSilence(text)) return undefined
  const isDeed = (call: CallTrace) => call.name === 'wait' || isWrite(scope, call)
  const said = (cause.messages ?? []).map(({ segments }) => plainText(segments)).join('\n')
  if (calls.some(isDeed) || isParting(said.trim())) return undefined
  return '\n（对方在等你回话：回答他，或者调用工具去办；办不到就说明原因）'
}
