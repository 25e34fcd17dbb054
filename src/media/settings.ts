import * as z from 'zod'
import { defineSettings } from '../core/config.ts'

export const mediaSettings = defineSettings({
  root: {
    media: z
      .object({
        max_media_mb: z.int().positive().default(30).describe('一张图片或一段语音最大多少 MB'),
        max_file_mb: z.int().positive().default(1024).describe('一个文件或一段视频最大多少 MB'),
        cache_mb: z.int().nonnegative().default(200).describe('收到的图片和语音最多缓存多少 MB'),
        cache_days: z.int().positive().default(7).describe('收到的图片和语音缓存多少天'),
        stickers_per_chat: z.int().positive().default(200).describe('每个会话最多收藏多少个表情'),
        ffmpeg: z
          .string()
          .min(1)
          .default('ffmpeg')
          .describe('ffmpeg 的命令或完整路径，用来转换 SILK 和 WAV 之外的音频'),
        shared_folder: z
          .string()
          .min(1)
          .optional()
          .describe('协议端能以同一路径读到的文件夹。Lagrange 和 go-cqhttp 只能从这里上传文件'),
      })
      .prefault({})
      .describe('图片、语音和文件'),
  },
})
