import type { CallOutcome, Toolbox } from '../../../agent/calls.ts'
import type { CallTrace } from '../../../conversation/turn-events.ts'
import { conform } from '../../../core/conform.ts'
import { Failure } from '../../../core/failure.ts'
import { isRecord } from '../../../core/json-schema.ts'
import type { ToolCall, ToolDescription } from '../../../llm/messages.ts'
import type { Caller } from '../../../runtime/caller.ts'
import { hasTrait, type NamedTool, schemaFor, type ToolForm } from '../../../runtime/catalog.ts'
import type { Pipeline } from '../../../runtime/pipeline.ts'
import type { Trait } from '../../../runtime/traits.ts'
import { isSilence } from './ending.ts'

/** The tool array of every request. All other tools are reached through `call_tool`, or by name. */
const LISTED = ['say', 'react', 'wait', 'tool_search', 'call_tool', 'run_script', 'recall_chat', 'look', 'web_search']
const DISPATCHERS = ['call_tool', 'call_read_tool']
const RESULT_CHARS = 6000
const MESSAGES_PER_TURN = 10
/** Accepted, as other bots' prompts use them, but not worth their tokens in every request. */
const UNLISTED = [
  'say.sticker',
  'wait.reason',
  'tool_search.limit',
  'recall_chat.context_before',
  'recall_chat.context_after',
  'look.refresh',
  'web_search.engine',
]
const DONE = { type: 'string', description: '办成后回给对方的话' }

const descriptions = new WeakMap<ToolForm, ToolDescription>()

/** The same for everyone in a chat, so that it never breaks the provider's cache. */
export function listedTools(pipeline: Pipeline, { chat, restrictions }: Caller): ToolDescription[] {
  const anyone: Caller = { via: 'chat', chat, restrictions }
  return LISTED.flatMap((name) => {
    const tool = pipeline.registry.find(name)
    if (!tool || pipeline.policy.obstacle(tool, anyone)) return []
    const { form } = tool
    const described = descriptions.get(form) ?? describe(form)
    descriptions.set(form, described)
    return described
  })
}

function describe(form: ToolForm): ToolDescription {
  const { name, description } = form
  const schema = schemaFor(form, true)
  const listed = Object.entries(schema.properties ?? {}).filter(([key]) => !UNLISTED.includes(`${name}.${key}`))
  const properties = { ...Object.fromEntries(listed), ...(name === 'call_tool' && { done: DONE }) }
  return { name, description, inputSchema: { ...schema, properties } }
}

export interface ToolboxOptions {
  signal: AbortSignal
  onCall(call: CallTrace, id: string): void
  hasNews(): boolean
}

/** Runs a model's calls through the pipeline as the turn's caller. */
export function toolboxFor(pipeline: Pipeline, caller: Caller, { signal, onCall, hasNews }: ToolboxOptions): Toolbox {
  let messagesSent = 0
  let callsMade = 0
  return (call) => {
    const { name, tool, args } = unwrap(pipeline, call)
    const { end_turn = tool?.form.schema.properties?.end_turn?.default, ...substance } = args
    const run = async (): Promise<CallOutcome> => {
      if (tool && hasTrait(tool.entry, 'speaks') && ++messagesSent > MESSAGES_PER_TURN) {
        throw new Failure('limit', `一轮最多发 ${MESSAGES_PER_TURN} 次消息`, { hint: '结束本轮' })
      }
      if (name === 'say' && isSilence(String(args.content))) return { text: '没有发送', ends: end_turn === true }
      // The message that the model wants to wait for may have arrived while it was thinking.
      if (name === 'wait' && hasNews()) return { text: '有新消息' }
      const started = performance.now()
      const outcome = await pipeline.call(call.name, call.arguments, caller, { signal, maxChars: RESULT_CHARS })
      const milliseconds = performance.now() - started
      const kind = outcome.ok ? 'ok' : outcome.failure.outcomeUnknown ? 'unknown' : outcome.failure.kind
      onCall({ name, arguments: args, outcome: kind, result: outcome.text, milliseconds }, call.id)
      const ends = end_turn === true && tool?.entry.source === 'builtin'
      const afterword = outcome.ok ? outcome.afterword : undefined
      return { text: outcome.text, failed: !outcome.ok, isUncertain: kind === 'unknown', ends, afterword }
    }
    const has = (trait: Trait) => tool !== undefined && hasTrait(tool.entry, trait)
    return {
      isRead: tool?.entry.effect === 'read',
      identity: has('repeatable') ? ++callsMade : [tool?.entry.name ?? name, withDefaults(substance, tool, caller)],
      subject: tool && subjectOf(tool, args),
      onlyAdds: has('speaks') || has('adds'),
      run,
    }
  }
}

/** The tool that a call really reaches, and its arguments as validation will read them. */
function unwrap(pipeline: Pipeline, call: Pick<ToolCall, 'name' | 'arguments'>) {
  const tool = pipeline.registry.find(call.name)
  const args = (tool ? conform(call.arguments, tool.form.schema, []) : call.arguments) as Record<string, unknown>
  if (!DISPATCHERS.includes(call.name) || typeof args.name !== 'string') return { name: call.name, tool, args }
  return unwrap(pipeline, { name: args.name.trim(), arguments: isRecord(args.arguments) ? args.arguments : {} })
}

/** A script may change anything. A person who is named rather than numbered may be anyone. */
function subjectOf({ entry }: NamedTool, { user_id }: Record<string, unknown>): string[] {
  if (hasTrait(entry, 'composes')) return []
  return [entry.forms[0].category, ...(/^\d+$/.test(String(user_id)) ? [String(user_id)] : [])]
}

/** Fills in defaults, so that a call which spells one out counts as a repeat of a call which omits it. */
function withDefaults(args: Record<string, unknown>, tool: NamedTool | undefined, { chat }: Caller) {
  const defaults = Object.entries(tool?.form.schema.properties ?? {}).map(([key, property]) => [
    key,
    key === 'group_id' && chat?.type === 'group' ? chat.id : key === 'end_turn' ? undefined : property.default,
  ])
  return { ...Object.fromEntries(defaults), ...args }
}
