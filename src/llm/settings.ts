import * as z from 'zod'
import { type Config, defineSettings, type Settings, secret } from '../core/config.ts'
import type { Problem } from '../core/conform.ts'
import { nearestName } from '../core/nearest.ts'
import { qqNumberKey } from '../core/settings.ts'
import type { Preset, Protocol } from './protocol.ts'
import * as definitions from './protocols/index.ts'

export const MODEL_LISTS = ['chat', 'vision', 'transcribe', 'speech', 'image', 'video', 'embedding'] as const
export type ModelList = (typeof MODEL_LISTS)[number]

const PROTOCOLS: Protocol[] = Object.values(definitions)
const namesOf = ({ name, aliases = [] }: Protocol) => [name, ...aliases]

const options = z.record(z.string(), z.unknown()).optional()

const provider = z.object({
  protocol: z.string(),
  base_url: z
    .url({ protocol: /^https?$/, error: '应为以 http:// 或 https:// 开头的地址' })
    .optional()
    .describe('接口地址，不填则用该协议的官方地址'),
  api_key: secret
    .regex(/^[ -~]*$/, '密钥里有中文或全角字符，请重新复制')
    .optional()
    .describe('密钥'),
  options: options.describe('并入每个对话请求的参数，例如关闭思考；值为 null 则去掉该参数'),
  models: z
    .record(z.string(), z.object({ options: options.describe('只用于这个模型的参数，优先于服务商的') }))
    .optional()
    .describe('个别模型的设置，键是模型名'),
})
export type Provider = z.output<typeof provider>

const modelList = (purpose: string) =>
  z
    .array(z.string().regex(/^[^/\s]+\/\S+$/, '应形如 服务商名/模型名，例如 main/deepseek-flash'))
    .default([])
    .describe(`${purpose}，写成 服务商名/模型名，按顺序尝试`)

const allowance = (what: string) => z.int().nonnegative().describe(`${what}，0 表示不限`).meta({ chat: true })

const providers = (entry: z.ZodType<Provider>) =>
  z.record(z.string(), entry).default({}).describe('模型和网页服务的连接，名字自取')

const models = z.object({
  providers: providers(provider),
  chat: modelList('聊天模型'),
  vision: modelList('看图模型'),
  transcribe: modelList('语音转写模型'),
  speech: modelList('语音合成模型'),
  image: modelList('生成图片的模型'),
  video: modelList('生成视频的模型'),
  embedding: modelList('按意思搜索用的向量模型'),
  voice: z.string().default('alloy').describe('语音合成的默认音色'),
  timeout_seconds: z.number().positive().max(600).default(60).describe('模型多久没有动静就放弃这次请求'),
  daily_tokens_per_group: allowance('每个群每天最多用多少 token').default(5_000_000),
  daily_tokens_per_user: allowance('每个人每天最多用多少 token').default(2_000_000),
  daily_turns_per_user: allowance('每个人每天最多对话多少轮').default(300),
  user_quotas: z
    .record(
      qqNumberKey,
      z.object({
        daily_turns: allowance('每天最多对话多少轮').optional(),
        daily_tokens: allowance('每天最多用多少 token').optional(),
      }),
    )
    .default({})
    .describe('个别人的额度，键是 QQ 号；没填的按每个人的额度，群的额度仍然有效'),
})

/** For reading. A file is checked against `modelSettingsWith`, which knows every protocol. */
export const modelSettings = defineSettings({
  root: { models: models.prefault({}) },
  group: {
    daily_tokens: allowance('本群每天最多用多少 token；不填则按 models.daily_tokens_per_group').optional(),
  },
  check: checkModelLists,
})

/** `models.providers` also holds the connections of `services`, which belong to a higher layer. */
export function modelSettingsWith(services: Preset[]): Settings {
  const presets = [
    ...PROTOCOLS.flatMap(({ name, presets }) => presets.map((preset) => ({ ...preset, protocol: name }))),
    ...services,
  ].sort((a: Preset, b: Preset) => Number(b.isSuggested ?? false) - Number(a.isSuggested ?? false))
  const protocol = z
    .enum([...PROTOCOLS.flatMap(namesOf), ...services.map((service) => service.protocol)])
    .describe('接口协议。通义、Kimi、GLM、Ollama 等兼容 OpenAI 的服务都选 openai')
    .meta({ presets })
  const checked = models.extend({ providers: providers(provider.extend({ protocol })) })
  return { ...modelSettings, root: { models: checked.prefault({}).describe('模型') } }
}

/** Undefined for a connection to a web service. */
export function protocolOf(connection: Pick<Provider, 'protocol'> | undefined): Protocol | undefined {
  return PROTOCOLS.find((protocol) => namesOf(protocol).some((name) => name === connection?.protocol))
}

/** `main/Qwen/Qwen3-8B` names the model `Qwen/Qwen3-8B` of the provider `main`. */
export function splitModelName(name: string): { provider: string; model: string } {
  const slash = name.indexOf('/')
  return { provider: name.slice(0, slash), model: name.slice(slash + 1) }
}

function checkModelLists(config: Config): Problem[] {
  const { models } = config.read(modelSettings)
  const known = Object.keys(models.providers)
  const faultOf = (name: string) => {
    if (!known.includes(name)) {
      const guess = nearestName(name, known)
      return `models.providers 里没有 ${name}${guess ? `，是不是想写 ${guess}？` : ''}`
    }
    return protocolOf(models.providers[name]) ? undefined : `${name} 是网页服务，不提供模型`
  }
  return MODEL_LISTS.flatMap((list) =>
    models[list].flatMap((name, index) => {
      const message = faultOf(splitModelName(name).provider)
      return message ? { path: ['models', list, index], message } : []
    }),
  )
}
