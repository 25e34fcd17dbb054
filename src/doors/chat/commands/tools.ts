import { toFailure } from '../../../core/failure.ts'
import { readArguments } from '../../../llm/repair.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { searchTools } from '../../../runtime/search/search.ts'
import { describeSignature } from '../../../runtime/signature.ts'
import { undoReport } from '../../../runtime/undo-report.ts'
import { undoStacks } from '../../../runtime/undo-stacks.ts'
import { isForOperator, withoutToolTalk } from '../wording.ts'
import type { RoomCommand } from './command.ts'

const SHOWN_TOOLS = 3
const RESULT_CHARS = 4000
const EXAMPLE = '#调用 mute_member {"user_id": 12345, "duration": 60}'

const find: RoomCommand = {
  name: '工具',
  usage: '<关键词>',
  summary: '查找你能用的工具',
  async run({ scope, caller, rest }) {
    const tools = scope.use(pipeline)
    if (!rest) return `你在这里能用 ${tools.permitted(caller).length} 个工具。加上关键词来查找，例如：#工具 天气`
    const found = await searchTools(tools, caller, rest, SHOWN_TOOLS)
    return (
      found.map(({ form }) => describeSignature(form, caller.chat)).join('\n\n') ||
      '没有找到你能用的工具，换个说法试试。'
    )
  },
}

const call: RoomCommand = {
  name: '调用',
  usage: '<工具> <参数>',
  summary: '直接调用一个工具',
  async run({ scope, room, caller, rest }) {
    const [, name, json = ''] = /^([^\s{｛]+)([\s\S]*)$/.exec(rest.replace(/。$/, '')) ?? []
    // A Chinese keyboard types its own quotes, colons and braces.
    const args = readArguments(json) ?? readArguments(halfWidthSyntax(json))
    if (!name || !args) return `${name ? '参数的格式不对' : '没有写工具名'}。照这样写：${EXAMPLE}`
    const options = { signal: room.inFlight.signal, maxChars: RESULT_CHARS }
    return (await scope.use(pipeline).call(name, args, caller, options)).text || '完成。'
  },
}

const undo: RoomCommand = {
  name: '撤销',
  summary: '撤销你上一次让我做的禁言、改名片或改群名',
  async run({ scope, room, caller }) {
    const stacks = scope.use(undoStacks)
    const last = stacks.pop(caller.chat, caller.userId)
    if (!last) return '你没有可以撤销的操作。'
    try {
      if (!(await last.undo.isUnchanged())) return `没有撤销“${last.undo.label}”：它后来又被改过了。`
      // The undo is not itself recorded as undoable, and the persona's tool list does not apply to it.
      const turn = { privacy: caller.turn.privacy, confirm: caller.turn.confirm, onUndoable() {} }
      const { name, arguments: args } = last.undo.call
      const result = await scope
        .use(pipeline)
        .run(name, args, { ...caller, turn, restrictions: [], undoes: last.undo }, room.inFlight.signal)
      return undoReport(last.undo, result)
    } catch (error) {
      const failure = withoutToolTalk(scope, { ...caller, restrictions: [] }, last.undo.call.name, toFailure(error))
      if (failure.outcomeUnknown) return `不确定“${last.undo.label}”撤销了没有，请看一下再说。`
      // Give up after a second failure, as when the target has left, so that earlier actions can still be undone.
      if (!last.hasFailed) stacks.push(caller.chat, caller.userId, { ...last, hasFailed: true })
      if (isForOperator(failure)) throw failure
      const next = last.hasFailed ? '\n这一条不再试了，再发 #撤销 会撤销更早的操作。' : ''
      return `没能撤销“${last.undo.label}”：${failure.message}${next}`
    }
  },
}

/** Straightens the punctuation between values, and leaves the text inside them alone. */
function halfWidthSyntax(json: string): string {
  return json.replace(/["“”]([^"“”]*)["“”]|[^"“”]+/g, (piece, inside?: string) =>
    inside === undefined ? piece.normalize('NFKC').replace('【', '[').replace('】', ']') : `"${inside}"`,
  )
}

export const TOOL_COMMANDS = [find, call, undo]
