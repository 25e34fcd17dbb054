import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { models } from '../../llm/models.ts'
import { svgToPng } from '../../media/draw.ts'
import { imageSegment } from '../../media/segments.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { sendsOnlyInChat } from '../../runtime/fields/chats.ts'
import { onCallersAccount } from '../../runtime/payer.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Attachment } from '../../runtime/values.ts'
import { mindmapSvg } from './mindmap-svg.ts'
import { parseOutline, type Topic } from './outline.ts'

const SHARPEST_SCALE = 2
const OUTLINE_START = /^(#|[-*+•] |\d+[.、)])/
const OUTLINE_INSTRUCTIONS =
  '把用户给的主题或材料整理成思维导图的 Markdown 大纲。第一行是“# 中心主题”，之后是用两个空格缩进的“- ”列表：' +
  '三到七个分支，最多四层，总共不超过 60 项，每项不超过 20 字。只输出大纲。'

const side = z.int().min(400).max(4096).default(4096)

export const aiMindmap = defineTool({
  name: 'ai_mindmap',
  category: 'bltools',
  description: '画一张思维导图并发到当前会话',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  input: z.object({
    prompt: z.string().trim().min(1).max(10_000).describe('Markdown 大纲（# 标题加嵌套列表）；也可以只给主题'),
    width: side.describe('像素上限'),
    height: side,
  }),
  prepare: sendsOnlyInChat,
  summary: '画一张思维导图发出来',
  async run({ prompt: given, ...limit }, context) {
    if (context.caller.chat) context.qq.ensureUnderCap(context.target)
    // The outbox cannot read words that have been drawn.
    const prompt = maskSecrets(given)
    const root = (OUTLINE_START.test(prompt) && parseOutline(prompt)) || (await askForOutline(prompt, context))
    const { svg, width, height } = mindmapSvg(root)
    const png = await svgToPng(svg, Math.min(SHARPEST_SCALE, limit.width / width, limit.height / height))
    if (!context.caller.chat) return new Attachment('image/png', png)
    const message_id = await context.qq.send(context.target, [imageSegment(png)])
    return { sent: root.label, branches: root.children.map(({ label }) => label), message_id }
  },
})

async function askForOutline(text: string, context: ToolContext): Promise<Topic> {
  const hint = '把 prompt 直接写成 Markdown 大纲：第一行 # 中心主题，之后是嵌套的 - 列表'
  if (!context.use(models).has('chat')) throw new Failure('unsupported', '没有配置聊天模型，不能替你列大纲', { hint })
  const root = parseOutline(
    await context.use(models).ask({ system: OUTLINE_INSTRUCTIONS, text }, onCallersAccount(context)),
  )
  if (root) return root
  throw new Failure('service', '模型没有给出大纲', { hint })
}
