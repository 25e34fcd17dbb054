/** The categories of built-in tools. Configuration switches tools by them. */
export const CATEGORIES = {
  basic: '基础工具',
  user: '用户信息',
  group: '群组信息',
  message: '消息操作',
  admin: '群管理',
  groupStats: '群统计',
  file: '文件操作',
  web: '网页访问',
  memory: '记忆管理',
  context: '上下文',
  media: '媒体处理',
  search: '搜索',
  utils: '实用工具',
  bot: '机器人账号',
  voice: '语音',
  extra: '趣味工具',
  shell: '系统命令',
  schedule: '定时任务',
  bltools: '娱乐与创作',
  reminder: '提醒',
  imageGen: '绘图',
  qzone: 'QQ 空间',
  emoji: '表情包',
  skills: '技能',
  knowledgeGraph: '知识图谱',
} as const

export type BuiltinCategory = keyof typeof CATEGORIES
export type Category = BuiltinCategory | 'custom' | 'external'

export const BUILTIN_CATEGORIES = Object.keys(CATEGORIES) as BuiltinCategory[]
