import { randomInt, randomUUID } from 'node:crypto'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { defineTool } from '../../runtime/tool.ts'
import { countUpTo } from './fields.ts'

const MOST_DRAWS = 1000
const LARGEST = 10 ** 14
const FORTUNES = ['大吉', '中吉', '小吉', '吉', '末吉', '凶', '大凶']

/** `count` numbers below `size`, each as likely as any other. */
function draw(size: number, count: number, isUnique: boolean): number[] {
  if (!isUnique) return Array.from({ length: count }, () => randomInt(size))
  if (count > size)
    throw new Failure('param', `一共只有 ${size} 个，抽不出 ${count} 个不重复的`, {
      hint: '减少 count，或把 unique 设为 false',
    })
  const drawn = new Set<number>()
  while (drawn.size < count) drawn.add(randomInt(size))
  return [...drawn]
}

const bound = z.int().refine((value) => Math.abs(value) <= LARGEST, `绝对值不能超过 ${LARGEST}`)
const anyOptions = z.array(z.string().max(500)).max(5000)
const options = anyOptions.min(1)
const count = countUpTo(MOST_DRAWS)
const unique = z.boolean().default(true)

export const randomNumber = defineTool({
  name: 'random_number',
  category: 'utils',
  description: '在 min 到 max（含）之间生成随机整数',
  effect: 'read',
  role: 'member',
  traits: ['repeatable'],
  input: z.object({ min: bound.default(1), max: bound.default(100), count, unique }),
  run({ min, max, count, unique }) {
    if (min > max) throw new Failure('param', `min（${min}）不能大于 max（${max}）`)
    return { numbers: draw(max - min + 1, count, unique).map((drawn) => min + drawn) }
  },
})

export const randomChoice = defineTool({
  name: 'random_choice',
  category: 'utils',
  description: '从选项里随机挑',
  effect: 'read',
  role: 'member',
  traits: ['repeatable'],
  input: z.object({ items: options, count, unique }),
  aliases: {
    random_choose: {
      category: 'extra',
      input: z.object({ options, count, unique }).transform(({ options, ...rest }) => ({ items: options, ...rest })),
    },
    draw_lots: {
      description: '抽签；不给 options 就抽吉凶',
      input: z.object({ options: anyOptions.optional(), count }).transform(({ options = [], count }) => ({
        items: options.length > 0 ? options : FORTUNES,
        count,
        unique: options.length > 0,
      })),
    },
  },
  run: ({ items, count, unique }) => ({ selected: draw(items.length, count, unique).map((index) => items[index]) }),
})

export const uuid = defineTool({
  name: 'uuid',
  category: 'utils',
  description: '生成随机 UUID',
  effect: 'read',
  role: 'member',
  input: z.object({ version: z.enum(['v4']).optional(), count: countUpTo(100) }),
  run: ({ count }) => Array.from({ length: count }, () => randomUUID()),
})

const ALPHABETS = {
  include_upper: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  include_lower: 'abcdefghijklmnopqrstuvwxyz',
  include_numbers: '0123456789',
  // None that Markdown or a QQ code would swallow on the way to the reader.
  include_symbols: '!@#$%^-+=?',
}
const included = z.boolean().default(true)

export const generatePassword = defineTool({
  name: 'generate_password',
  category: 'utils',
  description: '生成随机强密码，选中的每类字符都会出现',
  effect: 'read',
  role: 'member',
  input: z.object({
    length: z.int().min(4).max(256).default(16),
    include_upper: included,
    include_lower: included,
    include_numbers: included,
    include_symbols: included,
  }),
  run({ length, ...wanted }) {
    const alphabets = Object.entries(ALPHABETS).flatMap(([key, letters]) =>
      wanted[key as keyof typeof wanted] ? letters : [],
    )
    if (alphabets.length === 0) throw new Failure('param', '至少要选一类字符')
    const all = alphabets.join('')
    for (;;) {
      const drawn = draw(all.length, length, false).map((index) => all.charAt(index))
      if (alphabets.every((letters) => drawn.some((letter) => letters.includes(letter)))) return drawn.join('')
    }
  },
})
