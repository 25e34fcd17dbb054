import { configuration } from '../../core/config.ts'
import { models } from '../../llm/models.ts'
import { modelSettings } from '../../llm/settings.ts'
import { attempt, type Check } from '../../runtime/finding.ts'

const PROBED = ['chat', 'vision', 'embedding'] as const

/** Sent with the probe, so that a model without tool calling fails it: chat needs tools. */
const TOOL = {
  name: 'echo',
  description: '复述一句话',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
}

/** Asks each chat, vision and embedding model for a few tokens. The other lists cost real money for each call. */
export const checkModels: Check = async ({ root, account }) => {
  const lists = root.use(configuration).read(modelSettings).models
  const messages = [{ role: 'user' as const, text: '只回答“好”' }]
  const probe = (list: (typeof PROBED)[number], name: string) =>
    attempt('模型', async () => {
      const options = { payer: {}, only: name }
      if (list === 'embedding') await account.use(models).embed(['好'], options)
      else await account.use(models).reply(list, { messages, tools: list === 'chat' ? [TOOL] : undefined }, options)
      return `${name}（models.${list}）有回应`
    })
  const findings = await Promise.all(PROBED.flatMap((list) => lists[list].map((name) => probe(list, name))))
  if (lists.chat.length > 0) return findings
  return [
    { status: 'note', subject: '模型', detail: '还没有配置 models.chat：命令和 MCP 可用，聊天不可用' },
    ...findings,
  ]
}
