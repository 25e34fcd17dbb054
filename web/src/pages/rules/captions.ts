import type { JsonSchema } from '../../../../src/core/json-schema.ts'

export const TRIGGERS = {
  message: '有人发言',
  join: '有人进群',
  leave: '有人退群',
  join_request: '有人申请入群',
  poke: '有人戳机器人',
  time: '到点',
}

export const CONDITIONS = ['at', 'words', 'link']
export const ACTIONS = ['say', 'mute', 'reject', 'recall', 'kick', 'approve', 'notify']

/** The host's descriptions are written for a model, and are too terse for a form. */
const CAPTIONS: Record<string, string> = {
  words: '含有这些词；有一个就算',
  pattern: '符合正则表达式',
  link: '带链接',
  flood: '刷屏',
  count: '次数',
  seconds: '在多少秒内',
  judge: '让模型判断；写一个是非题，如“这是广告吗”。会花 token',
  strikes: '第几次起；同一个人，24 小时内',
  say: '说一句话；{user} 是 @对方，{name} 是对方的名字',
  recall: '撤回',
  mute: '禁言多少秒',
  kick: '踢出群',
  escalate: '再犯加罚',
  approve: '通过申请',
  reject: '拒绝申请；填上理由',
  notify: '私聊告诉主人',
  otherwise: '不符合条件的申请',
  at: '时间；如 每天0点、工作日9点',
  run: '调用一个工具',
  name: '工具名；如全员禁言是 set_group_whole_ban',
  arguments: '参数；写成 JSON',
  until: '解除的时间；到时关掉工具打开的开关，如 早上6点',
}

export function captioned(schema: JsonSchema, key = ''): JsonSchema {
  const description = CAPTIONS[key]
  if (key === 'reject') return { type: 'string', description }
  if (schema.type === 'boolean') return { ...schema, description, default: false }
  if (!schema.properties) return { ...schema, description }
  const fields = Object.entries(schema.properties).map(([name, field]) => [name, captioned(field, name)])
  // Each part is optional as a whole, so nothing in it is marked as required.
  return { ...schema, description, required: [], properties: Object.fromEntries(fields) }
}
