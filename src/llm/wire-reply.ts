import type { LanguageModelV3GenerateResult } from '@ai-sdk/provider'
import { faultOf, isCutOff, markCutOff } from './ending.ts'
import { estimateTokens, type Prompt, type Reply, type TokenCount, type ToolCall } from './messages.ts'
import { readArguments, spokenText } from './repair.ts'
import { holdsCall } from './text-calls.ts'

/** A model's answer, cleaned so that it is safe to act on, store and send back. */
export function fromWireReply(result: LanguageModelV3GenerateResult, model: string, prompt: Prompt): Reply {
  const texts = result.content.filter((part) => part.type === 'text')
  const reasoning = result.content
    .filter((part) => part.type === 'reasoning')
    .map(({ text, providerMetadata }) => ({ text, fields: providerMetadata }))
  const ending = result.finishReason.raw
  const cutOff = isCutOff(ending) ? result.content.at(-1) : undefined
  const calls = result.content
    .filter((part) => part.type === 'tool-call')
    .map((part): ToolCall => {
      const { toolCallId, toolName, input, providerMetadata } = part
      // Anthropic gives the arguments of a call that it cut off as a well-formed object.
      const parsed = part === cutOff ? undefined : readArguments(input)
      return {
        id: toolCallId,
        name: toolName.trim().slice(0, 100),
        arguments: parsed ?? {},
        ...(!parsed && { malformed: true }),
        native: providerMetadata,
      }
    })
  const raw = texts.map((part) => part.text).join('')
  const written = raw.trim() || reasoning.map((part) => part.text).join('')
  const wroteCall = Boolean(prompt.tools?.length) && holdsCall(written, prompt)
  const text = wroteCall ? '' : markCutOff(spokenText(raw), ending)
  const native = { reasoning, text: texts.findLast((part) => part.providerMetadata)?.providerMetadata }
  const tokens = tokensOf(result, prompt)
  const fault = faultOf(ending, !text && !wroteCall && calls.length === 0, result.response?.body)
  if (fault) throw Object.assign(fault, { tokens })
  return {
    message: { role: 'assistant', text, calls, model, native },
    tokens,
    wroteCall: wroteCall && calls.length === 0,
  }
}

/** A server that reports nothing must not make its use free of quota. */
export function tokensOf({ usage, content }: LanguageModelV3GenerateResult, prompt: Prompt): TokenCount {
  const input = count(usage.inputTokens.total) || estimateTokens(prompt)
  const output = count(usage.outputTokens.total) || estimateTokens(content)
  return { input, cached: Math.min(input, count(usage.inputTokens.cacheRead)), output }
}

function count(reported: number | undefined): number {
  return Math.min(Math.max(0, Math.round(reported ?? 0)), 2 ** 31)
}
