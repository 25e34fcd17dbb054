import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { nearestName } from '../../core/nearest.ts'
import type { Scope } from '../../core/scope.ts'
import { MediaSource } from '../../media/source.ts'
import { fold } from '../../retrieval/tokens.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { locateCarrier } from '../media/carriers.ts'
import { admit, JOB_TIMEOUT, quotaOf } from './commission.ts'
import { autoSend, draw, sourceImages } from './draw.ts'
import { imagePresets, PRESET_SOURCES, type Preset } from './presets.ts'

export const listImagePresets = defineTool({
  name: 'list_image_presets',
  category: 'imageGen',
  description: '列出绘图预设',
  effect: 'read',
  role: 'member',
  input: z.object({ source: z.enum(['all', ...PRESET_SOURCES]).default('all'), ...paging }),
  async run({ source, ...range }, { use }) {
    const lists = await Promise.all((source === 'all' ? PRESET_SOURCES : [source]).map(use(imagePresets)))
    return page(lists.flat(), range).map(({ keywords, needs_image, source }) => ({ keywords, needs_image, source }))
  },
})

export const useImagePreset = defineTool({
  name: 'use_image_preset',
  category: 'imageGen',
  description: '按预设风格改图并发出，如手办化、Q版；默认用当前或最近的图',
  effect: 'write',
  role: 'member',
  traits: ['speaks'],
  needs: { configured: 'models.image' },
  quota: quotaOf('image'),
  timeoutMs: JOB_TIMEOUT,
  input: z
    .object({ keyword: z.string().trim().min(1).max(100), image_urls: sourceImages, auto_send: autoSend })
    .transform((args) => ({
      ...args,
      preset: new Reference('content', (plan) => findPreset(plan.scope, args.keyword)),
      at_hand: new Reference('content', (plan) => (args.image_urls?.length ? undefined : picturesAtHand(plan))),
    })),
  prepare({ keyword, preset, at_hand }, plan) {
    if (preset.needs_image && at_hand?.length === 0) {
      throw new Failure('param', `${keyword} 需要一张原图`, { hint: '发一张图，或在 image_urls 里给出' })
    }
    admit(plan)
  },
  summary: '按预设的风格改一张图',
  run: ({ preset, image_urls = [], at_hand, auto_send }, context) =>
    draw(preset.prompt, (preset.needs_image && at_hand) || image_urls, auto_send, context),
})

async function picturesAtHand(plan: CallPlan): Promise<MediaSource[]> {
  try {
    return (await locateCarrier(plan, '图片', undefined)).items.slice(0, 8).map(MediaSource.received)
  } catch (error) {
    if (error instanceof Failure && error.kind === 'param') return []
    throw error
  }
}

async function findPreset(scope: Scope, keyword: string): Promise<Preset> {
  const known: string[] = []
  for (const source of PRESET_SOURCES) {
    const presets = await scope.use(imagePresets)(source)
    const found = presets.find(({ keywords }) => keywords.map(fold).includes(fold(keyword)))
    if (found) return found
    known.push(...presets.flatMap(({ keywords }) => keywords))
  }
  const guess = nearestName(keyword, known)
  throw new Failure('param', `没有叫 ${keyword} 的预设`, {
    hint: guess ? `是不是想用 ${guess}？` : '用 list_image_presets 查看，或用 ai_image_edit 直接描述',
  })
}
