import { randomInt } from 'node:crypto'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { defineTool } from '../../runtime/tool.ts'
import { countUpTo } from './fields.ts'

const MOST_DICE = 1000
const MOST_SIDES = 1_000_000
const PART = /([+-])(?:(\d*)d(\d+|%)?(?:k([hl]?)(\d*))?|(\d{1,9}))/gy
/** `3d6*5` and `(2d6+6)*5`. */
const MULTIPLIED = /^(?:\((.+)\)|([^+-]+))[*x×](\d{1,4})$/

interface Part {
  /** Negative for a part that is taken away. */
  factor: number
  dice: number
  sides: number
  /** How many of the highest count, or if negative, of the lowest. */
  kept: number
  bonus: number
}

function parse(expression: string): Part[] {
  const compact = expression
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s*([+*x×()-])\s*/g, '$1')
    .replace(/^[.。]?r ?/, '')
  const [, bracketed, single, times = '1'] = MULTIPLIED.exec(compact) ?? []
  const signed = (bracketed ?? single ?? compact).replace(/^(?![+-])/, '+')
  const matches = [...signed.matchAll(PART)]
  const parts = matches.map(([, sign, count, sides = '%', end, kept, bonus]) => {
    const dice = bonus ? 0 : Number(count || 1)
    return {
      factor: Number(sign + times),
      dice,
      sides: sides === '%' ? 100 : Number(sides),
      kept: Number(kept === '' ? 1 : (kept ?? dice)) * (end === 'l' ? -1 : 1),
      bonus: Number(bonus ?? 0),
    }
  })
  const isWhole = matches.map(([part]) => part).join('') === signed
  if (
    isWhole &&
    parts.some(({ dice }) => dice > 0) &&
    parts.every(({ dice, sides, kept }) => sides > 0 && Math.abs(kept) <= dice)
  )
    return parts
  throw new Failure('param', `“${expression}”不是骰子表达式`, {
    hint: '例如 d20、2d6+3、1d8+2d4-1、3d6*5、4d6k3（取最高的 3 个）',
  })
}

function roll(parts: Part[]): { total: number; rolls: number[] } {
  let total = 0
  const rolls = parts.flatMap(({ factor, dice, sides, kept, bonus }) => {
    const faces = Array.from({ length: dice }, () => randomInt(sides) + 1)
    const counted = faces.toSorted((a, b) => (b - a) * Math.sign(kept)).slice(0, Math.abs(kept))
    total += factor * counted.reduce((sum, face) => sum + face, bonus)
    return faces
  })
  return { total, rolls }
}

const expression = z.string().trim().min(1).max(100).describe('如 2d6+3')

export const diceRoll = defineTool({
  name: 'dice_roll',
  category: 'utils',
  description: '按跑团写法掷骰子，返回点数',
  effect: 'read',
  role: 'member',
  traits: ['repeatable'],
  input: z.object({
    dice: expression,
    count: countUpTo(100).describe('掷几轮'),
    reason: z.string().max(200).optional(),
  }),
  aliases: {
    roll_dice: {
      category: 'extra',
      input: z
        .object({ expression, reason: z.string().max(200).optional() })
        .transform(({ expression, reason }) => ({ dice: expression, count: 1, reason })),
    },
  },
  run({ dice, count, reason }) {
    const parts = parse(dice)
    if (
      count * parts.reduce((all, part) => all + part.dice, 0) > MOST_DICE ||
      parts.some(({ sides }) => sides > MOST_SIDES)
    ) {
      throw new Failure('limit', `一次最多掷 ${MOST_DICE} 个骰子，每个最多 ${MOST_SIDES} 面`)
    }
    return count === 1
      ? { ...roll(parts), reason }
      : { rounds: Array.from({ length: count }, () => roll(parts)), reason }
  },
})
