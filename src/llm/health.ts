import { type ModelFailure, OVERLONG, type Reason } from './refusal.ts'

/** A model as its last request left it. `reason` is for the operator: when it is failing, the cause and the remedy. */
export interface ModelHealth {
  /** `provider/model` */
  name: string
  state: 'ok' | 'failing' | 'unused'
  reason: string
}

export const CAUSES: Record<Reason, string> = {
  transient: '连不上服务商，或者它出了故障',
  slow: '模型太久没有动静',
  key: '密钥被拒绝',
  balance: '余额不足',
  region: '服务商不支持这个地区',
  missing: '找不到这个模型或接口',
  rejected: '服务商拒绝了请求',
}

/** Where the provider's words tell more than the reason does. */
const DIAGNOSES: [RegExp, string][] = [
  [OVERLONG, '模型的上下文放不下这次请求。把它的上下文调到 32768 或更大，或调小 chat.history_tokens'],
  [/loading model|model is loading/i, '模型还在加载。等它加载完就会恢复'],
  [/(^|：)HTTP 429/, '请求太频繁，被服务商限流了。稍后会恢复；经常如此就提高限额，或加一个备用模型'],
]

/** The cause and the remedy, without the provider's own words, which may quote the request. */
export function diagnose({ reason, message, hint }: ModelFailure): string {
  const isVague = reason === 'transient' || reason === 'rejected'
  const diagnosis = isVague ? DIAGNOSES.find(([wording]) => wording.test(message))?.[1] : undefined
  return diagnosis ?? `${CAUSES[reason]}。${hint}`
}

export const explain = (failure: ModelFailure): string => `${diagnose(failure)}（${failure.message}）`
