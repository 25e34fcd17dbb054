import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { defineTool } from '../../runtime/tool.ts'
import { LONGEST_TEXT, text } from './fields.ts'
import { graphemeRuns, graphemes } from './graphemes.ts'

const LINE_BREAK = /\r\n|[\r\n]/
const NON_CHINESE_WORD = /(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+(?:['’-](?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])+)*/gu

/** Models often write a line break or a tab as its two-character escape. */
const delimiter = z
  .string()
  .max(100)
  .overwrite((given) => given.replace(/(?:\\r)?\\n/g, '\n').replaceAll('\\t', '\t'))

export const textStats = defineTool({
  name: 'text_stats',
  category: 'utils',
  description: '统计文本的字符、汉字、单词和行数',
  effect: 'read',
  role: 'member',
  input: z.object({ text }),
  async run({ text }) {
    const counts = { characters: 0, without_spaces: 0 }
    for await (const run of graphemeRuns(text)) {
      counts.characters += run.length
      counts.without_spaces += run.filter((character) => character.trim()).length
    }
    return {
      ...counts,
      chinese: text.match(/\p{Script=Han}/gu)?.length ?? 0,
      other_words: text.match(NON_CHINESE_WORD)?.length ?? 0,
      lines: text ? text.replace(/\r?\n$/, '').split(LINE_BREAK).length : 0,
      utf8_bytes: Buffer.byteLength(text),
    }
  },
})

const TRANSFORMS = {
  upper: (given: string) => given.toUpperCase(),
  lower: (given: string) => given.toLowerCase(),
  capitalize: (given: string) =>
    given.replace(NON_CHINESE_WORD, (word) => word.replace(/^./u, (first) => first.toUpperCase())),
  reverse: async (given: string) => {
    let reversed = ''
    for await (const run of graphemeRuns(given)) reversed = run.reverse().join('') + reversed
    return reversed
  },
  trim: (given: string) => given.trim(),
}

export const textTransform = defineTool({
  name: 'text_transform',
  category: 'utils',
  description: '转换文本：大写、小写、词首大写、倒序、去首尾空白',
  effect: 'read',
  role: 'member',
  input: z.object({ text, transform: z.enum(['upper', 'lower', 'capitalize', 'reverse', 'trim']) }),
  run: ({ text, transform }) => TRANSFORMS[transform](text),
})

export const splitText = defineTool({
  name: 'split_text',
  category: 'utils',
  description: '按分隔符把文本拆成列表',
  effect: 'read',
  role: 'member',
  input: z.object({
    text,
    delimiter: delimiter.default('\n').describe('空串为逐字'),
    trim: z.boolean().default(true),
    filter_empty: z.boolean().default(true),
  }),
  async run({ text, delimiter, trim, filter_empty }) {
    const pieces = delimiter ? text.split(delimiter === '\n' ? LINE_BREAK : delimiter) : await graphemes(text)
    return pieces.map((piece) => (trim ? piece.trim() : piece)).filter((piece) => piece || !filter_empty)
  },
})

export const joinText = defineTool({
  name: 'join_text',
  category: 'utils',
  description: '用分隔符把列表连成一段文本',
  effect: 'read',
  role: 'member',
  input: z.object({ items: z.array(text).max(10_000), delimiter: delimiter.default('\n') }),
  run({ items, delimiter }) {
    const length = items.reduce((total, item) => total + item.length + delimiter.length, -delimiter.length)
    if (length > LONGEST_TEXT) throw new Failure('limit', `连起来会超过 ${LONGEST_TEXT} 个字符`)
    return items.join(delimiter)
  },
})

export const truncateText = defineTool({
  name: 'truncate_text',
  category: 'utils',
  description: '只留文本的前 length 个字，有删减时再接上 suffix',
  effect: 'read',
  role: 'member',
  input: z.object({ text, length: z.int().nonnegative(), suffix: z.string().max(100).default('...') }),
  async run({ text, length, suffix }) {
    let [kept, room] = ['', length]
    for await (const run of graphemeRuns(text)) {
      if (run.length > room) return kept + run.slice(0, room).join('') + suffix
      kept += run.join('')
      room -= run.length
    }
    return text
  },
})
