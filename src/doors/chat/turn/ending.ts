import type { LoopResult } from '../../../agent/loop.ts'
import type { CallTrace } from '../../../conversation/turn-events.ts'
import type { WakeReason } from '../../../conversation/wake.ts'
import type { Scope } from '../../../core/scope.ts'
import { markdownToPlainText } from '../../../qq/plain-text.ts'
import { hasTrait } from '../../../runtime/catalog.ts'
import { registry } from '../../../runtime/registry.ts'
import { isForOperator } from '../wording.ts'

/** The label that precedes each message in the prompt. Models sometimes copy it into their answers. */
const OWN_LABEL = /^【(?:#-?\d+ )?…?\d+ 你】(?:[^：\n]{1,24}：)?/
const SILENCE_MARK = /[[【(（] ?不回复 ?[\]】)）]/g
export const NO_ANSWER = '我这会儿答不上来，稍后再试吧。'
const NO_MODEL = '我还没有接上模型，请主人到面板的“模型”页添加。#帮助 里的命令现在就能用。'

const mayHaveRun = ({ outcome }: CallTrace) => outcome === 'ok' || outcome === 'unknown'

/** Whether a call changed something, or may have. */
export const isWrite = (scope: Scope, call: CallTrace): boolean =>
  mayHaveRun(call) && scope.use(registry).find(call.name)?.entry.effect !== 'read'

/** Whether a call sent a message, or may have. */
export function isSpeech(scope: Scope, call: CallTrace): boolean {
  const tool = scope.use(registry).find(call.name)
  return tool !== undefined && hasTrait(tool.entry, 'speaks') && mayHaveRun(call)
}

/** Whether the text is only `SILENCE`, with whatever brackets or punctuation. */
export const isSilence = (text: string): boolean => /^[\p{P}\s`]*不回复[\p{P}\s`]*$/u.test(text)

/** The model's last words, with their Markdown. */
export const asWritten = ({ text }: LoopResult): string => text.replace(OWN_LABEL, '').replace(SILENCE_MARK, '').trim()

/** The model's last words as they will be sent. Empty if it chose silence, or has already tried to `say` them. */
export function closingWords({ text }: LoopResult, calls: CallTrace[], reason: WakeReason): string {
  const written = text.replace(OWN_LABEL, '')
  const unmarked = written.replace(SILENCE_MARK, '')
  const last = calls.at(-1)
  // Text beside the silence mark is sent only if an answer is owed. Otherwise it is the model explaining its silence.
  const owesAnswer = last ? !(last.name === 'say' && mayHaveRun(last)) : reason !== 'name' && reason !== 'follow-up'
  if (isSilence(written) || (unmarked !== written && !owesAnswer)) return ''
  const words = markdownToPlainText(unmarked.trim())
  const wasSent = ({ name, arguments: args }: CallTrace) =>
    name === 'say' && markdownToPlainText(String(args.content).trim()) === words
  return calls.filter(mayHaveRun).some(wasSent) ? '' : words
}

/** One neutral line for a turn that did not finish, or came to nothing. The details are for the log. */
export function apologyFor(scope: Scope, result: LoopResult, calls: CallTrace[]): string | undefined {
  const { end, text, failure } = result
  const writes = calls.filter((call) => isWrite(scope, call))
  if (end === 'ended' || (end === 'answered' && (text || writes.length > 0))) return undefined
  if (failure?.kind === 'unsupported') return NO_MODEL
  // Say that some actions took effect, or the person would try again and have them done twice.
  const done = writes.some((call) => !isSpeech(scope, call)) ? '前面已经执行的操作仍然有效，重来之前先看一下。' : ''
  if (failure?.kind === 'limit' && !isForOperator(failure)) return `${failure.message}。${done}`
  const hasNoAnswer = !done && (end === 'failed' || end === 'answered')
  return hasNoAnswer ? NO_ANSWER : `这件事我没能做完，先停在这里。${done}`
}
