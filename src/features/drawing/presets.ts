import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import { sharedService } from '../../core/scope.ts'
import { MEGABYTE } from '../../core/size.ts'
import { HOUR, SECOND } from '../../core/time.ts'
import { expectSuccess, http } from '../../net/http.ts'
import { imagingSettings } from './settings.ts'

export const PRESET_SOURCES = ['custom', 'builtin', 'remote'] as const
export type PresetSource = (typeof PRESET_SOURCES)[number]

export interface Preset {
  keywords: string[]
  prompt: string
  needs_image: boolean
  source: PresetSource
}

const BUILT_IN = Object.entries({
  '手办化 手办': '把图中的角色做成一件 1/7 比例的 PVC 手办，立在书桌上的透明底座上，身后是印着原图的包装盒，产品摄影',
  'Q版 Q版化': '把图中的角色重画成二头身的 Q 版形象，大眼睛，线条圆润，背景干净',
  '动漫化 二次元': '把这张图重画成日式动画的一帧，线条清晰，赛璐璐上色',
  '真人化 cos化': '把图中的角色变成真人扮演的照片，皮肤和布料质感真实，自然光',
  '像素风 像素化': '把这张图重画成 16 位游戏的像素画，色板有限，边缘不做抗锯齿',
  '水彩 水彩画': '把这张图重画成水彩画，颜色通透，有晕染、留白和纸纹',
  '水墨 国风': '把这张图重画成宣纸上的水墨画，浓淡相间，略施淡彩',
  '线稿 素描': '把这张图变成白底黑线的干净线稿，不上色，不加阴影',
  '上色 线稿上色': '给这张图配上自然协调的颜色，不改动线条',
  '表情包 贴纸': '用图中的角色画一组九宫格贴纸，每格一种夸张的表情，白色描边',
  '毛绒玩偶 玩偶': '把图中的角色做成一只柔软的毛绒玩偶，看得见绒毛和缝线，产品摄影',
  '老照片修复 修复': '修复这张照片：去掉划痕和噪点，恢复细节和自然的颜色',
}).map(
  ([names, prompt]): Preset => ({
    keywords: names.split(' '),
    prompt: `${prompt}。保留原图主体的特征，使人一眼认得出。`,
    needs_image: true,
    source: 'builtin',
  }),
)

/** Lists written for chatai-plugin spell it `needImage`. */
const remoteList = z.array(
  z.object({
    keywords: z.array(z.string()).min(1),
    prompt: z.string(),
    needs_image: z.boolean().optional(),
    needImage: z.boolean().optional(),
  }),
)

export const imagePresets = sharedService('image presets', (scope) => {
  const fetched = new Map<string, { presets: Preset[]; time: number }>()

  async function download(url: string): Promise<Preset[]> {
    const kept = fetched.get(url)
    if (kept && kept.time > Date.now() - HOUR) return kept.presets
    try {
      const reply = await scope.use(http).request(url, { maxBytes: 2 * MEGABYTE, timeoutMs: 10 * SECOND })
      const presets = remoteList.parse(JSON.parse(new TextDecoder().decode(expectSuccess(reply).bytes))).map(
        ({ needImage = true, needs_image = needImage, ...rest }): Preset => ({
          ...rest,
          needs_image,
          source: 'remote',
        }),
      )
      fetched.set(url, { presets, time: Date.now() })
      return presets
    } catch (cause) {
      if (kept) return kept.presets
      const reason = cause instanceof Failure ? messageOf(cause) : '它不是由 keywords 和 prompt 组成的 JSON 列表'
      throw new Failure('service', `远程预设读不了：${reason}`, {
        hint: '请主人检查 imaging.preset_urls；source 为 builtin 或 custom 的预设仍然能用',
        cause,
      })
    }
  }

  return async (source: PresetSource): Promise<Preset[]> => {
    const { presets, preset_urls } = scope.use(configuration).read(imagingSettings).imaging
    if (source === 'remote') return (await Promise.all(preset_urls.map(download))).flat()
    return source === 'builtin' ? BUILT_IN : presets.map((preset) => ({ ...preset, source }))
  }
})
