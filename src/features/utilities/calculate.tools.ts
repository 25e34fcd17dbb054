import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'
import { present } from './calculator/arithmetic.ts'
import { evaluate } from './calculator/evaluate.ts'

export const calculate = defineTool({
  name: 'calculate',
  category: 'utils',
  description: '精确计算算式：四则、乘方、阶乘、百分数、开方、三角（弧度，或写 30°）、对数、排列组合',
  effect: 'read',
  role: 'member',
  input: z.object({ expression: z.string().trim().min(1).max(1000) }),
  run({ expression }) {
    const { value, notes } = evaluate(expression)
    return { result: present(value), note: notes.join('；') || undefined }
  },
})
