import { Stack } from '@mantine/core'
import type { Output } from '../../api/client.ts'
import { useApi } from '../../api/hooks.ts'
import { Folded } from '../../components/folded.tsx'
import { Loaded, Note } from '../../components/layout.tsx'
import { Verbatim } from '../../components/output.tsx'

/** Whose turns are shown: the real accounts' or the playground's. */
export type Source = 'turns' | 'playground'

export interface TurnAddress {
  id: string
  from: Source
}

type Message = NonNullable<Output<'GET /turns/request'>>['messages'][number]

function asText({ role, text, reasoning, calls = [], attachments = [] }: Message): string {
  const lines = [
    role === 'user' ? '── 发给模型 ──' : '── 模型 ──',
    reasoning && `（思考）${reasoning}`,
    text,
    ...attachments.map((type) => `（附件 ${type}）`),
    ...calls.map((call) => `调用 ${call.name} ${JSON.stringify(call.arguments)}\n→ ${call.result}`),
  ]
  return lines.filter(Boolean).join('\n')
}

export function Request({ id, from, index }: TurnAddress & { index: number }) {
  return (
    <Loaded query={useApi(`GET /${from}/request`, { id, index })}>
      {(request) => {
        if (!request) return <Note>这次请求没有留下：它已被抹除，或者带着升级前的对话。</Note>
        const { system, tools, messages } = request
        return (
          <Stack gap={4} pl="sm">
            <Folded label="系统提示词">
              <Verbatim>{system}</Verbatim>
            </Folded>
            <Folded label={`${tools.length} 个工具`}>
              <Verbatim>{JSON.stringify(tools, null, 2)}</Verbatim>
            </Folded>
            {messages.length > 1 && (
              <Folded label={`之前的 ${messages.length - 1} 条消息`}>
                <Verbatim height={480}>{messages.slice(0, -1).map(asText).join('\n\n')}</Verbatim>
              </Folded>
            )}
            <Verbatim>{messages.slice(-1).map(asText).join()}</Verbatim>
          </Stack>
        )
      }}
    </Loaded>
  )
}
