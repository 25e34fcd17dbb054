import { Failure } from '../../core/failure.ts'
import { nearestName } from '../../core/nearest.ts'
import { BUILTIN_CATEGORIES } from '../../runtime/categories.ts'
import { attempt, type Check } from '../../runtime/finding.ts'
import { registry } from '../../runtime/registry.ts'
import { personas } from './personas.ts'

export const checkPersonas: Check = ({ root }) => {
  const known = [...root.use(registry).names, ...BUILTIN_CATEGORIES, 'custom', 'external']
  const examine = (id: string) => {
    const { name, tools = [] } = root.use(personas).read(id)
    const unknown = tools.find((tool) => !known.includes(tool) && !tool.startsWith('mcp__'))
    if (unknown === undefined) return `${id}（${name}）`
    const guess = nearestName(unknown, known)
    throw new Failure('config', `${id} 的 tools 里没有叫 ${unknown} 的工具${guess ? `，是不是想写 ${guess}？` : ''}`)
  }
  return Promise.all(root.use(personas).inUse.map((id) => attempt('角色', () => examine(id))))
}
