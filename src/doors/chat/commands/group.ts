import { pipeline } from '../../../runtime/pipeline.ts'
import type { Command, Invocation } from './command.ts'

/** A tool's result as it stands, or the reason for its failure without the words meant for a model. */
async function reply({ scope, room, caller }: Invocation, tool: string, args: object): Promise<string> {
  if (caller.chat.type !== 'group') return '这个命令要在群里用。'
  const outcome = await scope.use(pipeline).call(tool, args, caller, { signal: room.inFlight.signal })
  return outcome.ok ? outcome.text : outcome.failure.message.replaceAll(tool, '这个命令')
}

const tally: Command = {
  name: '统计',
  usage: '[编号]',
  summary: '看报名或投票结果',
  run(invocation) {
    const [id] = /\d{1,9}/.exec(invocation.rest.normalize('NFKC')) ?? []
    return reply(invocation, 'get_tally', id ? { id: Number(id) } : {})
  },
}

const note: Command = {
  name: '群设定',
  usage: '[内容|清除]',
  summary: '查看或修改',
  run(invocation) {
    const { rest } = invocation
    if (/^(?:查看)?[\s\p{P}]*$/u.test(rest)) return reply(invocation, 'get_group_note', {})
    return reply(invocation, 'set_group_note', { text: /^(?:清除|清空|删除|取消)[\s\p{P}]*$/u.test(rest) ? '' : rest })
  },
}

export const GROUP_COMMANDS = [tally, note]
