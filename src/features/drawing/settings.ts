import * as z from 'zod'
import { defineSettings } from '../../core/config.ts'

const allowance = (what: string) =>
  z.int().nonnegative().describe(`每个人每天最多${what}，0 表示只有主人能用`).meta({ chat: true })

const preset = z.object({
  keywords: z.array(z.string().trim().min(1)).min(1).describe('叫法，第一个是它的名字'),
  prompt: z.string().trim().min(1).describe('交给模型的提示词'),
  needs_image: z.boolean().default(true).describe('是否需要一张原图'),
})

export const imagingSettings = defineSettings({
  root: {
    imaging: z
      .object({
        daily_images_per_user: allowance('生成或修改多少次图片').default(20),
        daily_videos_per_user: allowance('生成多少段视频').default(3),
        image_timeout_seconds: z.number().positive().max(1200).default(300).describe('一张图最多等多久'),
        video_timeout_seconds: z.number().positive().max(1500).default(900).describe('一段视频最多等多久'),
        presets: z.array(preset).default([]).describe('自己的绘图预设，和内置的同名时以这里为准'),
        preset_urls: z
          .array(z.url({ protocol: /^https?$/ }))
          .default([])
          .describe('远程预设的地址，内容是一个 JSON 列表'),
      })
      .prefault({})
      .describe('生成图片和视频'),
  },
})
