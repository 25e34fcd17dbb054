import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { Failure } from '../../../core/failure.ts'
import { Scope } from '../../../core/scope.ts'
import { Fallback, modelFallback } from '../../../llm/fallback.ts'
import type { Prompt } from '../../../llm/messages.ts'
import { models } from '../../../llm/models.ts'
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
    timeTrial(root, [...edits, { path: ['models', 'chat'], value: [model] }], async (trial) => {
      const { message } = await trial.use(models).reply('chat', TOOL_TRIAL, { payer: {}, signal })
      if (!message.calls.some(({ name, malformed }) => name === 'ping' && !malformed)) {
        throw new Failure('service', `${model} 能连上，但没有调用工具`, {
          hint: '换一个支持工具调用（function calling）的模型，否则它只能聊天，不能办事',
        })
      }
      return `${model} 正确地调用了工具`
    }),
  ),

  'POST /checks/embedding': route({ edits: configEdits }, ({ edits }, { root, signal }) =>
    timeTrial(root, edits, async (trial) => {
      const { model, vectors } = await trial.use(models).embed(['你好'], { payer: {}, signal, skipsRetries: true })
      return `${model} 给出了 ${vectors[0]?.length} 维的向量`
    }),
  ),
}

/** Tries the models on edited settings, and adds the time taken to what `attempt` reports. */
async function timeTrial(root: Scope, edits: z.output<typeof configEdits>, attempt: (trial: Scope) => Promise<string>) {
  const config = previewEdits(root, edits)
  const trial = new Scope(root)
  trial.provide(configuration, config)
  // Its own, so that a mistyped key raises no alert.
  trial.provide(modelFallback, new Fallback(trial))
  try {
    const started = performance.now()
    return `${await attempt(trial)}，用时 ${((performance.now() - started) / 1000).toFixed(1)} 秒`
  } finally {
    await trial.close()
  }
}
