import { provideModelFetch } from '../../src/host/model-fetch.ts'
import type { Message, ToolDescription } from '../../src/llm/messages.ts'
import { models } from '../../src/llm/models.ts'
import type { JsonObject } from './json.ts'
import { modelServer } from './model-server.ts'
import { testScope } from './scope.ts'

export const payer = { selfId: 1, groupId: 300001, userId: 10001 }
export const hello = { role: 'user', text: '你好' }

/** The model layer alone, on these `models` settings. */
export function using(settings: JsonObject, rest = {}) {
  const scope = testScope({ models: settings, ...rest })
  provideModelFetch(scope)
  const llm = scope.use(models)
  return {
    scope,
    llm,
    ask: (who = payer) => llm.ask({ text: '你好' }, { payer: who, opensTurn: true }),
    reply: (messages: Message[], tools?: ToolDescription[]) =>
      llm.reply('chat', { system: '规则', messages, tools }, { payer }),
  }
}

export async function withBackup(extra = {}) {
  const [main, backup] = [await modelServer(), await modelServer()]
  backup.otherwise = '备用'
  const providers = { main: main.provider(), backup: backup.provider('anthropic') }
  return { main, backup, ...using({ providers, chat: ['main/a', 'backup/b'], ...extra }) }
}
