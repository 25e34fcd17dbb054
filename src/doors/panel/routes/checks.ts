import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { Failure } from '../../../core/failure.ts'
import { logger } from '../../../core/log.ts'
import { Scope } from '../../../core/scope.ts'
import { Fallback, modelFallback } from '../../../llm/fallback.ts'
import type { Prompt } from '../../../llm/messages.ts'
import { models } from '../../../llm/models.ts'
import { QQAccount, qqAccount } from '../../../qq/account.ts'
import { introduce } from '../../../qq/onebot/api/introduction.ts'
import { onebotSettings } from '../../../qq/onebot/settings.ts'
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
  'POST /checks/onebot': route({ edits: configEdits, index: z.int().min(0) }, async ({ edits, index }, context) => {
    const { onebot: connections, sending } = previewEdits(context.root, edits).read(onebotSettings)
    const connection = found(connections[index], '这条连接')
    if (connection.listen) {
      const clients = context.host.accounts.active.map((account) => account.use(qqAccount))
      const listening = clients.find((client) => client.connection.listen === connection.listen)
      if (listening) return introduce(new QQ(listening))
      throw new Failure('config', `还没有在 ${connection.listen} 上监听`, { hint: '先保存；端口被占用就换一个' })
    }
    const client = new QQAccount({ connection, pace: () => sending, log: context.root.use(logger) })
    try {
      return await introduce(new QQ(client))
    } finally {
      await client.close()
    }
  }),

  'POST /checks/model': route({ edits: configEdits, model: z.string() }, async ({ edits, model }, { root, signal }) => {
    const config = previewEdits(root, [...edits, { path: ['models', 'chat'], value: [model] }])
    const trial = new Scope(root)
    trial.provide(configuration, config)
    // Its own, so that a mistyped key raises no alert.
    trial.provide(modelFallback, new Fallback(trial))
    try {
      const started = performance.now()
      const { message } = await trial.use(models).reply('chat', TOOL_TRIAL, { payer: {}, signal })
      if (!message.calls.some(({ name, malformed }) => name === 'ping' && !malformed)) {
        throw new Failure('service', `${model} 能连上，但没有调用工具`, {
          hint: '换一个支持工具调用（function calling）的模型，否则它只能聊天，不能办事',
        })
      }
      return `${model} 正确地调用了工具，用时 ${((performance.now() - started) / 1000).toFixed(1)} 秒`
    } finally {
      await trial.close()
    }
  }),
}
