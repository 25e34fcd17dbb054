import { SegmentedControl, Stack } from '@mantine/core'
import { useState } from 'react'
import { listAt, randomToken, recordAt, useConfig } from '../../../api/config.ts'
import { Folded } from '../../../components/folded.tsx'
import { Note } from '../../../components/layout.tsx'
import { Copyable } from '../../../components/output.tsx'
import { DraftFields } from '../../../form/settings-form.tsx'
import { useDraft } from '../../../form/use-draft.ts'
import { Steps, TestAndSave } from './parts.tsx'
import type { FormProps } from './protocols.ts'

const SWITCH_ON = '新建的连接默认是关着的，记得打开“启用”再保存。'

const WAYS = {
  ws_url: {
    label: '正向 WS',
    start: () => ({ ws_url: 'ws://127.0.0.1:3001' }),
    steps: [
      '在协议端新建一个 WebSocket 服务器，设好令牌。LLBot 9 要先启用 OneBot 11 插件；Napuketto 是在 napuketto.toml 里加 [[accounts.onebot11.wsServers]]，写上 enabled = true 和 token。',
      SWITCH_ON,
      '把它的地址和令牌填在下面。',
    ],
  },
  listen: {
    label: '反向 WS',
    start: () => ({ listen: '127.0.0.1:8080', access_token: randomToken() }),
    steps: [
      '先在这里保存，百宝就开始等协议端来连。',
      '在协议端新建一个反向 WebSocket（WebSocket 客户端），填入下面的地址和令牌。',
      `${SWITCH_ON}然后回来测试。`,
    ],
  },
  http_url: {
    label: 'HTTP',
    start: () => ({ http_url: 'http://127.0.0.1:3000' }),
    steps: [
      '只用 HTTP 收不到消息，不能聊天，适合只当 MCP 服务用。',
      '在协议端新建一个 HTTP 服务器，设好令牌。',
      SWITCH_ON,
    ],
  },
}

type Way = keyof typeof WAYS

const WAY_KEYS = Object.keys(WAYS) as Way[]

export function OneBotForm({ index, onSaved }: FormProps) {
  const existing = listAt(useConfig().data?.values, ['onebot'])[index]
  const draft = useDraft(['onebot', index], existing ? undefined : WAYS.ws_url.start())
  const [way, setWay] = useState(WAY_KEYS.find((key) => existing?.[key]) ?? 'ws_url')
  // Once saved it is never sent back, yet it has still to be pasted into the implementation.
  const [token, setToken] = useState<string>()
  const { listen, access_token } = recordAt(draft.value, [])
  if (typeof access_token === 'string' && access_token !== token) setToken(access_token)
  const isReverse = way === 'listen'

  function choose(next: Way) {
    setWay(next)
    // Events come by one socket, so the new way takes the old one's place.
    const kept = { ...existing, ws_url: undefined, listen: undefined }
    draft.change(existing?.[next] ? existing : { ...kept, ...WAYS[next].start() })
  }

  return (
    <Stack>
      <SegmentedControl
        aria-label="通道"
        data={WAY_KEYS.map((value) => ({ value, label: WAYS[value].label }))}
        value={way}
        onChange={choose}
      />
      <Steps>{WAYS[way].steps}</Steps>
      <DraftFields draft={draft} only={[way, 'access_token']} />
      {isReverse && typeof listen === 'string' && (
        <ReverseGuide listen={listen} token={access_token ? token : undefined} />
      )}
      <Folded label="更多选项">
        <DraftFields draft={draft} omit={[way, 'access_token']} />
      </Folded>
      <TestAndSave
        protocol="onebot"
        index={index}
        draft={draft}
        canTest={!isReverse || draft.edits.length === 0}
        onSaved={() => isReverse || onSaved()}
      />
    </Stack>
  )
}

function ReverseGuide({ listen, token }: { listen: string; token: string | undefined }) {
  const port = listen.split(':').at(-1)
  const local = listen.replace(/^(0\.0\.0\.0|\[::\])/, '127.0.0.1')
  return (
    <>
      <Copyable label="协议端在同一台机器上时，填这个地址">{`ws://${local}`}</Copyable>
      <Copyable
        label={`协议端在 Docker 里时，把监听地址改成 0.0.0.0:${port}，填这个地址`}
      >{`ws://host.docker.internal:${port}`}</Copyable>
      <Note size="xs">Linux 上的容器还要加 --add-host=host.docker.internal:host-gateway。</Note>
      {token && <Copyable label="令牌（离开这一页后不再显示）">{token}</Copyable>}
    </>
  )
}
