import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { Failure } from '../../../core/failure.ts'
import { Scope } from '../../../core/scope.ts'
import { SECOND } from '../../../core/time.ts'
import { Fallback, modelFallback } from '../../../llm/fallback.ts'
import { explain } from '../../../llm/health.ts'
import type { Prompt } from '../../../llm/messages.ts'
import { models, type RequestOptions } from '../../../llm/models.ts'
import { ModelFailure } from '../../../llm/refusal.ts'
import { modelSettings } from '../../../llm/settings.ts'
import { qqAccount } from '../../../qq/account.ts'
import { introduce, testConnection } from '../../../qq/introduction.ts'
import { PROTOCOLS } from '../../../qq/protocols.ts'
import { QQ } from '../../../qq/qq.ts'
import { found } from '../../../runtime/panel/route.ts'
import { configEdits, previewEdits } from '../config-edits.ts'
import { route } from '../route.ts'

const TOOL_TRIAL: Prompt = {
  messages: [{ role: 'user', text: '请调用 ping 工具，word 填“你好”。不要只用文字回答。' }],
  tools: [
    {
      name: 'ping',
      description: '测试连接',
      inputSchema: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
    },
  ],
}

/** Live tests of settings as they would be after some edits, which are not saved. */
export const checkRoutes = {
  'POST /checks/connection': route(
    { protocol: z.string(), edits: configEdits, index: z.int().min(0) },
    async ({ protocol, edits, index }, { root, host }) => {
      const connections = PROTOCOLS.find(({ key }) => key === protocol)?.connections(previewEdits(root, edits))
      const connection = found(connections?.[index], '这条连接')
      const { listensAt } = connection
      if (!listensAt) return testConnection(root, connection)
      const accounts = host.accounts.active.map((account) => account.use(qqAccount))
      const listening = accounts.find((account) => account.connection.listensAt === listensAt)
      if (listening) return introduce(new QQ(listening))
      throw new Failure('config', `还没有在 ${listensAt} 上监听`, { hint: '先保存；端口被占用就换一个' })
    },
  ),

  'POST /checks/model': route({ edits: configEdits, model: z.string() }, ({ edits, model }, { root, signal }) =>
    timeTrial(root, [...edits, { path: ['models', 'chat'], value: [model] }], signal, async (trial, options) => {
      const { message } = await trial.use(models).reply('chat', TOOL_TRIAL, options)
      if (!message.calls.some(({ name, malformed }) => name === 'ping' && !malformed)) {
        throw new Failure('service', `${model} 能连上，但没有调用工具`, {
          hint: '换一个支持工具调用（function calling）的模型，否则它只能聊天，不能办事',
        })
      }
      return `${model} 正确地调用了工具`
    }),
  ),

  'POST /checks/embedding': route({ edits: configEdits }, ({ edits }, { root, signal }) =>
    timeTrial(root, edits, signal, async (trial, options) => {
      const { model, vectors } = await trial.use(models).embed(['你好'], options)
      return `${model} 给出了 ${vectors[0]?.length} 维的向量`
    }),
  ),
}

/** Tries the models on edited settings, and adds the time taken to what `attempt` reports. */
async function timeTrial(
  root: Scope,
  edits: z.output<typeof configEdits>,
  left: AbortSignal,
  attempt: (trial: Scope, options: RequestOptions) => Promise<string>,
) {
  const config = previewEdits(root, edits)
  const trial = new Scope(root)
  trial.provide(configuration, config)
  // Its own, so that a mistyped key raises no alert.
  trial.provide(modelFallback, new Fallback(trial))
  // A model's own timeout is for silence, so it would never end a reply that only trickles.
  const seconds = 2 * config.read(modelSettings).models.timeout_seconds
  const overdue = AbortSignal.timeout(Math.ceil(seconds * SECOND))
  const signal = AbortSignal.any([left, overdue])
  try {
    const started = performance.now()
    return `${await attempt(trial, { payer: {}, signal, skipsRetries: true })}，用时 ${((performance.now() - started) / SECOND).toFixed(1)} 秒`
  } catch (error) {
    if (error instanceof ModelFailure) throw new Failure('service', explain(error))
    if (!overdue.aborted && !left.aborted) throw error
    throw new Failure('timeout', `模型在 ${seconds} 秒内没有答完`, { hint: '换一个快一些的模型，或关闭它的思考' })
  } finally {
    await trial.close()
  }
}
