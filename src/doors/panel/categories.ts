import { BUILTIN_CATEGORIES, type BuiltinCategory, CATEGORIES, type Category } from '../../runtime/categories.ts'

export type Risk = 'safe' | 'medium' | 'high' | 'dangerous'

/** A Lucide icon's name, what the category is for, and how much harm its tools could do. */
const LOOKS = {
  basic: ['Clock', '时间、农历、节日和工具查询', 'safe'],
  user: ['User', '资料、头像、好友和点赞', 'safe'],
  group: ['Users', '群信息、成员和公告', 'safe'],
  message: ['MessageSquare', '发消息、@、撤回和合并转发', 'medium'],
  admin: ['Shield', '禁言、踢人、名片和入群申请', 'high'],
  groupStats: ['ChartColumn', '发言榜、龙王、打卡和荣誉', 'safe'],
  file: ['Folder', '群文件和本机文件', 'high'],
  web: ['Globe', '打开网页和网址', 'medium'],
  memory: ['Brain', '记住和想起群友的事', 'safe'],
  context: ['MessagesSquare', '当前会话和被引用的消息', 'safe'],
  media: ['Image', '图片、视频、表情和二维码', 'safe'],
  search: ['Search', '搜索、百科、天气和热搜', 'safe'],
  utils: ['Calculator', '计算、编码、正则和抽签', 'safe'],
  bot: ['Bot', '登录信息、状态和版本', 'safe'],
  voice: ['Mic', '发语音和转文字', 'safe'],
  extra: ['Dices', '一言、骰子、短链和插画', 'safe'],
  shell: ['Terminal', '在本机执行命令', 'dangerous'],
  schedule: ['CalendarClock', '到点让模型办事', 'medium'],
  bltools: ['Sparkles', '点歌、B 站、GitHub 和思维导图', 'safe'],
  reminder: ['Bell', '到点提醒', 'safe'],
  imageGen: ['Palette', '生成图片和视频', 'safe'],
  qzone: ['Star', '说说、签名和收藏', 'medium'],
  emoji: ['Smile', '收藏和发送表情包', 'safe'],
  skills: ['BookOpen', '加载技能，编写工具', 'safe'],
  knowledgeGraph: ['Network', '人、事、物和它们的关系', 'safe'],
  custom: ['Code', '你自己写的工具', 'medium'],
  external: ['Plug', '外部 MCP 服务提供的工具', 'medium'],
} as const satisfies Record<Category, readonly [string, string, Risk]>

const NAMES = { ...CATEGORIES, custom: '自定义工具', external: 'MCP 服务' }

export const ALL_CATEGORIES: Category[] = [...BUILTIN_CATEGORIES, 'custom', 'external']

export const isBuiltin = (key: Category): key is BuiltinCategory => key in CATEGORIES

export function describeCategory(key: Category) {
  const [icon, description, risk] = LOOKS[key]
  return { key, name: NAMES[key], icon, description, risk }
}
