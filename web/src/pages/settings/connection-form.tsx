import { Button, SegmentedControl, Stack } from '@mantine/core'
import { useState } from 'react'
import { isSame, listAt, randomToken, recordAt, useConfig } from '../../api/config.ts'
import { useAction } from '../../api/hooks.ts'
import { Folded } from '../../components/folded.tsx'
import { Note, Problem, Success } from '../../components/layout.tsx'
import { Copyable } from '../../components/output.tsx'
import { DraftFields, SaveBar } from '../../form/settings-form.tsx'
import { useDraft } from '../../form/use-draft.ts'

const WAYS = {
  ws_url: {
    label: '正向 WS',
    guide: '在 NapCat 或 SnowLuma 的网络配置里新建“WebSocket 服务器”，把它的地址和令牌填在这里。',
  },
  listen: {
    label: '反向 WS',
    guide: '由协议端来连百宝。先保存，再在协议端新建“WebSocket 客户端”，填入下面的地址和令牌，然后测试。',
  },
  http_url: { label: 'HTTP', guide: '只用 HTTP 收不到消息，不能聊天，适合只当 MCP 服务用。' },
}

type Way = keyof typeof WAYS

const START: Record<Way, () => object> = {
  ws_url: () => ({ ws_url: 'ws://127.0.0.1:3001' }),
  listen: () => ({ listen: '127.0.0.1:8080', access_token: randomToken() }),
  http_url: () => ({ http_url: 'http://127.0.0.1:3000' }),
}

/** Edits the connection at `index`, or adds one there, with a live test. */
export function ConnectionForm({ index, onSaved }: { index: number; onSaved(): void }) {
  const existing = listAt(useConfig().data?.values, ['onebot'])[index]
  const draft = useDraft(['onebot', index], existing ? undefined : START.ws_url())
  const [way, setWay] = useState((Object.keys(WAYS) as Way[]).find((key) => existing?.[key]) ?? 'ws_url')
  // Once saved it is never sent back, yet it has still to be pasted into the implementation.
  const [token, setToken] = useState<string>()
  const check = useAction('POST /checks/connection', { quiet: true })
  const { listen, access_token } = recordAt(draft.value, [])
  if (typeof access_token === 'string' && access_token !== token) setToken(access_token)
  const isReverse = way === 'listen'
  const tested = isSame(check.variables?.edits, draft.edits) ? check : undefined

  function choose(next: Way) {
    setWay(next)
    check.reset()
    // Events come by one socket, so the new way takes the old one's place.
    const kept = { ...existing, ws_url: undefined, listen: undefined }
    draft.change(existing?.[next] ? existing : { ...kept, ...START[next]() })
  }

  return (
    <Stack>
      <SegmentedControl
        data={(Object.keys(WAYS) as Way[]).map((value) => ({ value, label: WAYS[value].label }))}
        value={way}
        onChange={choose}
      />
      <Note>{WAYS[way].guide}</Note>
      <DraftFields draft={draft} only={[way, 'access_token']} />
      {isReverse && typeof listen === 'string' && (
        <ReverseGuide listen={listen} token={access_token ? token : undefined} />
      )}
      <Folded label="更多选项">
        <DraftFields draft={draft} omit={[way, 'access_token']} />
      </Folded>
      <Success>{tested?.data && `连上了：${tested.data}`}</Success>
      <Problem>{tested?.error?.message}</Problem>
      <SaveBar draft={draft} onSaved={isReverse ? check.reset : onSaved}>
        <Button
          variant="default"
          loading={check.isPending}
          disabled={isReverse && draft.edits.length > 0}
          onClick={() => check.mutate({ protocol: 'onebot', edits: draft.edits, index })}
        >
          测试连接
        </Button>
      </SaveBar>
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
