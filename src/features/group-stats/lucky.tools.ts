import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { switching } from '../../runtime/asking/grammar.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { webOf } from '../../runtime/qq-web.ts'
import { defineTool } from '../../runtime/tool.ts'
import * as stats from './service.ts'

export const getLuckyList = defineTool({
  name: 'get_lucky_list',
  category: 'groupStats',
  description: '列出机器人在群里抽到的幸运字符',
  effect: 'read',
  role: 'member',
  needs: { through: 'getCookies' },
  input: z.object({ group_id: groupId, limit: z.int().min(1).max(100).default(20) }),
  run: ({ group_id, limit }, context) => stats.listLuckyWords(webOf(context), group_id, limit),
})

export const drawLucky = defineTool({
  name: 'draw_lucky',
  category: 'groupStats',
  description: '让机器人抽一次幸运字符，每天一次',
  effect: 'write',
  role: 'member',
  traits: ['repeatable'],
  needs: { through: 'getCookies' },
  input: z.object({ group_id: groupId }),
  summary: '让我抽一次幸运字符',
  async run({ group_id }, context) {
    const { isSpent, word } = await stats.drawLuckyWord(webOf(context), group_id)
    if (isSpent) throw new Failure('limit', '今天已经抽过幸运字符了', { hint: '明天再抽' })
    return word ?? '这次没有抽中'
  },
  afterword: false,
})

export const equipLucky = defineTool({
  name: 'equip_lucky',
  category: 'groupStats',
  description: '给机器人换上一个幸运字符',
  effect: 'write',
  role: 'manager',
  needs: { through: 'getCookies' },
  input: z.object({ group_id: groupId, word_id: z.string().min(1).max(40).describe('来自 get_lucky_list') }),
  summary: () => '给我换一个幸运字符',
  async run({ group_id, word_id }, context) {
    await stats.equipLuckyWord(webOf(context), group_id, word_id)
    return { equipped: word_id }
  },
})

export const switchLucky = defineTool({
  name: 'switch_lucky',
  category: 'groupStats',
  description: '开关整个群的幸运字符功能',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'admin', through: 'getCookies' },
  input: z.object({ group_id: groupId, enable: z.boolean() }),
  summary: ({ enable }) => (enable ? '开启幸运字符' : '关闭幸运字符'),
  isRequested: ({ enable }, words) => words.orders(switching(/幸运字符/, enable)).length > 0,
  async run({ group_id, enable }, context) {
    await stats.switchLuckyWords(webOf(context), group_id, enable)
    return { lucky_words: enable }
  },
})
