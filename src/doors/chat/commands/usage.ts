import { modelUsage, type UsageTotals } from '../../../llm/usage.ts'
import { isOwner } from '../../../runtime/admission.ts'
import type { RoomCommand } from './command.ts'

function describeUsage({ turns, input, cached, output }: UsageTotals): string {
  return `${turns} 轮，共 ${input + output} token（输入 ${input}，其中缓存 ${cached}；输出 ${output}）`
}

const left = (used: number, limit: number, unit: string) => (limit > 0 ? [`${Math.max(0, limit - used)} ${unit}`] : [])
const remaining = (parts: string[]) => (parts.length > 0 ? `，还剩 ${parts.join('、')}` : '')

export const usageCommand: RoomCommand = {
  name: '用量',
  summary: '看今天的模型用量',
  run({ scope, caller: { chat, userId } }) {
    const usage = scope.use(modelUsage)
    const groupId = chat.type === 'group' ? chat.id : undefined
    const { groupTokens, userTokens, userTurns } = usage.limits(groupId, userId)
    const own = usage.today('user_id', userId)
    const byOwner = isOwner(scope, userId)
    const allowance = byOwner ? [] : [...left(own.turns, userTurns, '轮'), ...left(own.charged, userTokens, 'token')]
    const lines = [`你今天：${describeUsage(own)}${remaining(allowance)}`]
    if (groupId) {
      const group = usage.today('group_id', groupId)
      lines.push(`本群今天：${describeUsage(group)}${remaining(left(group.charged, groupTokens, 'token'))}`)
    }
    return lines.join('\n')
  },
}
