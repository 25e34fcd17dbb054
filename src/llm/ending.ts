import { ModelFailure, missingFrom } from './refusal.ts'

// The vendors' own words for how a reply ended. Gateways pass them on from one protocol to another.
const FINISHED = ['stop', 'eos', 'tool_calls', 'end_turn', 'stop_sequence', 'tool_use', 'STOP']
const CUT_OFF = [
  'length',
  'max_tokens',
  'max_output_tokens',
  'model_context_window_exceeded',
  'MAX_TOKENS',
  'CONTINUATION',
]
const BLOCKED =
  /^(content_filter|sensitive|refusal|SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED_CONTENT|SPII|OTHER|IMAGE_\w+)$/
const BROKEN =
  /^(error|aborted|network_error|insufficient_system_resource|MALFORMED_\w+|UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS)$/

const CUT_OFF_MARK = '…（太长，没写完）'

export const isCutOff = (ending = ''): boolean => CUT_OFF.includes(ending)

/** Text that stops at the output limit says so, to people and to models alike. */
export const markCutOff = (text: string, ending?: string): string =>
  text && isCutOff(ending) ? text + CUT_OFF_MARK : text

/** Why a reply that came with status 200 is no answer, whatever part of one it holds. */
export function faultOf(ending: string | undefined, isEmpty: boolean, body: unknown): ModelFailure | undefined {
  if (!ending) return isEmpty ? missingFrom(body, '消息') : undefined
  if (BLOCKED.test(ending)) return new ModelFailure('rejected', `内容被服务商拦下了（${ending}）`)
  if (BROKEN.test(ending)) return new ModelFailure('transient', `模型没能写完回复（${ending}）`)
  if (!isEmpty || FINISHED.includes(ending)) return undefined
  const what = isCutOff(ending) ? '还没作答就到了长度上限' : '没有作答'
  return new ModelFailure('rejected', `模型${what}（${ending}）`)
}
