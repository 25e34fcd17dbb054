import { Failure } from '../../core/failure.ts'
import { accountId } from '../../qq/account-id.ts'
import { plainText } from '../../qq/segments.ts'
import { asNumber } from '../../qq/values.ts'
import { storeOf } from '../fields/messages.ts'
import type { CallPlan } from '../plan.ts'
import type { Consent } from './consent.ts'
import { MENTION_EVERYONE } from './grammar.ts'
import { OwnWords } from './own-words.ts'
import { type Call, valuesOf } from './question.ts'

const unlessRefused = (error: unknown) => (error instanceof Failure ? undefined : Promise.reject(error))

/** Whether the caller's own message asks for this very call. */
export async function isRequested(call: Call, consent: Consent): Promise<boolean> {
  const { plan, definition, args } = call
  const words = await readWords(plan, consent)
  if (definition.isRequested) return definition.isRequested(args, words, plan)

  const { entry, form } = plan.tool
  const values = valuesOf(call).filter(({ key, text, isCount }) => !isCount || (text !== '1' && key !== 'interval'))
  if (plan.mentionsEveryone) {
    const rest = values.filter(({ text }) => text !== 'all')
    const isOnce = values.length - rest.length <= 1
    return isOnce && words.orders(MENTION_EVERYONE).length > 0 && rest.every(({ text }) => words.isParaphrasedBy(text))
  }
  // Nothing here knows which way a switch of this tool points.
  if (Object.values(args ?? {}).some((value) => typeof value === 'boolean')) return false
  const cues = [form.name, ...entry.keywords].map((cue) => cue.toLowerCase().replace(/[^\p{L}\p{N}_ ]/gu, '.'))
  const isNamed = words.has(new RegExp(cues.join('|'), 'u')) && words.isPlain
  return isNamed && values.every(({ text }) => words.covers(text))
}

/** Whether all that the call sends out is the caller's own words, or a link that a search found. */
export function carriesNothing(call: Call, consent: Consent): boolean {
  const words = new OwnWords(consent.messages)
  return valuesOf(call).every(({ text, isCount }) => isCount || consent.wasFound(text) || words.covers(text))
}

async function readWords(plan: CallPlan, { messages }: Consent): Promise<OwnWords> {
  const { chat, userId: callerId } = plan.caller
  const members = chat?.type === 'group' ? await plan.qq.api.listMembers(chat.id).catch(unlessRefused) : []
  const id = asNumber(messages.flat().findLast((segment) => segment.type === 'reply')?.data.id)
  const message = id
    ? ((await storeOf(plan))?.find(id, chat) ?? (await plan.qq.api.getMessage(id).catch(unlessRefused)))
    : undefined
  const quoted = message && { id, senderId: message.sender.userId, text: plainText(message.segments) }
  return new OwnWords(messages, { members, callerId, selfId: plan.scope.use(accountId).known, quoted })
}
