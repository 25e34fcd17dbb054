import { Button, Divider, Group, Image, Stack } from '@mantine/core'
import { QrCode } from 'lucide-react'
import { useEffect, useEffectEvent } from 'react'
import { listAt, recordAt, useConfig } from '../../../api/config.ts'
import { announce, refresh, useAction, useApi } from '../../../api/hooks.ts'
import { Folded } from '../../../components/folded.tsx'
import { Note, Problem } from '../../../components/layout.tsx'
import { DraftFields } from '../../../form/settings-form.tsx'
import { useDraft } from '../../../form/use-draft.ts'
import { Steps, TestAndSave } from './parts.tsx'
import type { FormProps } from './protocols.ts'

const CREDENTIALS = ['app_id', 'app_secret']

const BY_HAND = [
  '用 QQ 登录 q.qq.com，创建一个机器人。',
  '在它的开发设置里复制 AppID 和 AppSecret（不是旧的 Token）。',
  '如果那里设了 IP 白名单，把这台机器的公网 IP 加进去。',
]

export function OfficialForm({ index, onSaved }: FormProps) {
  const existing = listAt(useConfig().data?.values, ['qq_official'])[index]
  const draft = useDraft(['qq_official', index], existing ? undefined : {})
  const { app_id, app_secret } = recordAt(draft.value, [])
  return (
    <Stack>
      <Scan onBound={onSaved} />
      <Divider label="或者手动填写" />
      <Steps>{BY_HAND}</Steps>
      <DraftFields draft={draft} only={CREDENTIALS} />
      <Folded label="更多选项">
        <DraftFields draft={draft} omit={CREDENTIALS} />
      </Folded>
      <TestAndSave
        protocol="qq_official"
        index={index}
        draft={draft}
        canTest={Boolean(app_id && app_secret)}
        onSaved={onSaved}
      />
    </Stack>
  )
}

/** The host saves the bot by itself once the code is scanned. */
function Scan({ onBound }: { onBound(): void }) {
  const start = useAction('POST /binding/qr', { quiet: true })
  const { id = '', svg } = start.data ?? {}
  const poll = useApi('POST /binding/qr/poll', { id }, { enabled: id !== '', every: 2000 })
  const state = poll.data?.state
  const finish = useEffectEvent(async () => {
    await refresh()
    announce('机器人已绑定')
    onBound()
  })
  useEffect(() => {
    if (state === 'done') void finish()
  }, [state])
  const isShown = svg && state !== 'expired'

  return (
    <>
      <Group>
        {isShown ? (
          <Image w={200} h={200} alt="绑定机器人的二维码" src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
        ) : (
          <Button leftSection={<QrCode size={16} />} loading={start.isPending} onClick={() => start.mutate({})}>
            扫码绑定
          </Button>
        )}
        <Note flex="1 1 12rem" role="status">
          {state === 'expired'
            ? '二维码过期了，再点一次换一张。'
            : '用手机 QQ 扫码，选一个机器人或新建一个。确认后会自动保存，扫码的人通常也就成了主人。'}
        </Note>
      </Group>
      <Problem>{(start.error ?? poll.error)?.message}</Problem>
    </>
  )
}
