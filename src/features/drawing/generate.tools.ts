import { randomUUID } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import * as z from 'zod'
import { dailyCounts } from '../../activity/daily-counts.ts'
import { confine } from '../../files/confine.ts'
import { explaining } from '../../files/errors.ts'
import { modelSettings, splitModelName } from '../../llm/settings.ts'
import type { Media } from '../../media/identify.ts'
import { handOver } from '../../media/transfer.ts'
import { isSameChat } from '../../qq/chat.ts'
import { payloadOf } from '../../qq/payload.ts'
import { callerName } from '../../runtime/caller.ts'
import { mediaSource } from '../../runtime/fields/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { admit, commission, JOB_TIMEOUT, type Kind, type Order, quotaOf } from './commission.ts'
import { autoSend, draw, promptText, sourceImages } from './draw.ts'
import { imagingJobs } from './jobs.ts'
import { imagingSettings } from './settings.ts'

export const generateImage = defineTool({
  name: 'generate_image',
  category: 'imageGen',
  description: 'AI 画图并发出，可带参考图；不在聊天里时返回图片',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { configured: 'models.image' },
  quota: quotaOf('image'),
  timeoutMs: JOB_TIMEOUT,
  input: z.object({ prompt: promptText, image_urls: sourceImages.describe('参考图的网址或 ID'), auto_send: autoSend }),
  prepare: (_args, plan) => admit(plan),
  summary: '用 AI 画一张图',
  run: ({ prompt, image_urls = [], auto_send }, context) => draw(prompt, image_urls, auto_send, context),
})

const sendVideo: Order['send'] = async (made, chat, context) => {
  const { bytes, extension } = made[0] as Media
  return handOver(context, { ...payloadOf(bytes), name: `video.${extension}` }, 'video', (file) =>
    context.qq.send(chat, [{ type: 'video', data: { file } }]),
  )
}

export const generateVideo = defineTool({
  name: 'generate_video',
  category: 'imageGen',
  description: 'AI 生成视频并发出，可带首帧图；不发送时存进 data/files',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { configured: 'models.video' },
  quota: quotaOf('video'),
  timeoutMs: JOB_TIMEOUT,
  input: z.object({ prompt: promptText, image_url: mediaSource.optional(), auto_send: autoSend }),
  prepare({ auto_send }, plan) {
    if (!(auto_send && plan.caller.chat)) plan.require('owner', '把视频存成本地文件')
    admit(plan)
  },
  summary: '用 AI 生成一段视频',
  run({ prompt, image_url, auto_send }, context) {
    async function keep(made: Media[]) {
      const { bytes, extension } = made[0] as Media
      const path = await confine(context.scope, `video-${randomUUID().slice(0, 8)}.${extension}`)
      await explaining(path, writeFile(path.absolute, bytes, { flag: 'wx' }))
      return { file: path.relative, size: bytes.length }
    }
    const sources = image_url ? [image_url] : []
    return commission({ kind: 'video', prompt, sources, autoSend: auto_send, send: sendVideo, keep }, context)
  },
  afterword: false,
})

export const getImageGenStatus = defineTool({
  name: 'get_image_gen_status',
  category: 'imageGen',
  description: '查看能否画图和生成视频、今日剩余额度、进行中的任务',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  run(_args, { config, use, caller, role }) {
    const statusOf = (kind: Kind) => {
      const models = config.read(modelSettings).models[kind].map((name) => splitModelName(name).model)
      if (models.length === 0) return { available: false, reason: `还没有配置 models.${kind}` }
      const limit = config.read(imagingSettings).imaging[`daily_${kind}s_per_user`]
      const left = Math.max(0, limit - use(dailyCounts).used(kind, callerName(caller)))
      return { available: true, models, left_today: role === 'owner' ? '不限' : left }
    }
    const running = [...use(imagingJobs).running]
      .filter(({ chat }) => (caller.chat ? chat && isSameChat(chat, caller.chat) : !chat || role === 'owner'))
      .map(({ kind, started }) => ({ kind, started }))
    return { image: statusOf('image'), video: statusOf('video'), running }
  },
})
