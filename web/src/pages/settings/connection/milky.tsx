import { SegmentedControl, Stack } from '@mantine/core'
import { useState } from 'react'
import { listAt, recordAt, useConfig } from '../../../api/config.ts'
import { Folded } from '../../../components/folded.tsx'
import { Note } from '../../../components/layout.tsx'
import { DraftFields } from '../../../form/settings-form.tsx'
import { useDraft } from '../../../form/use-draft.ts'
import { Steps, TestAndSave } from './parts.tsx'
import type { FormProps } from './protocols.ts'

const GUIDES = {
  LLBot: {
    url: 'http://127.0.0.1:3010',
    steps: [
      '启动 LLBot，登录 QQ。9.0 起要先安装并启用 NT 协议插件和 Milky 插件；发语音和视频还要 FFmpeg 插件。登录要用 LLBot 项目发的令牌。',
      'Milky 默认是关着的：在它的设置里启用，再设一个令牌（默认没有）。',
    ],
  },
  Napuketto: {
    url: 'http://127.0.0.1:3001',
    steps: [
      '在 napuketto.toml 的 [accounts.milky] 下写 enabled = true 和 token；要发图片，还要写 cacheDir。',
      '它的 OneBot 默认也用 3001 端口，两个都开就要改掉一个。然后启动，登录 QQ。',
    ],
  },
  Lagrange: {
    url: 'http://127.0.0.1:3000',
    steps: [
      '用的是 Lagrange.Milky。它缺的功能较多，比如群公告和好友申请。',
      '在它的配置里填上签名服务和签名服务的令牌，再设一个访问令牌。然后启动，登录 QQ。',
    ],
  },
  Yogurt: { url: 'http://127.0.0.1:3000', steps: ['在它的配置里设一个访问令牌。然后启动，登录 QQ。'] },
}

type Program = keyof typeof GUIDES

const MAIN_FIELDS = ['url', 'access_token']

export function MilkyForm({ index, onSaved }: FormProps) {
  const existing = listAt(useConfig().data?.values, ['milky'])[index]
  const draft = useDraft(['milky', index], existing ? undefined : { url: GUIDES.LLBot.url })
  const [program, setProgram] = useState<Program>('LLBot')
  const entry = recordAt(draft.value, [])

  function choose(next: Program) {
    if (!existing && entry.url === GUIDES[program].url) draft.change({ ...entry, url: GUIDES[next].url })
    setProgram(next)
  }

  return (
    <Stack>
      <SegmentedControl aria-label="协议端" data={Object.keys(GUIDES) as Program[]} value={program} onChange={choose} />
      <Steps>{[...GUIDES[program].steps, '把它的地址和令牌填在下面。']}</Steps>
      <DraftFields draft={draft} only={MAIN_FIELDS} />
      <Note size="xs">
        两边不在同一台机器或同一个容器里时，让协议端监听 0.0.0.0，地址也不能填 127.0.0.1。百宝在 Docker 里时，宿主机是
        host.docker.internal。
      </Note>
      <Folded label="更多选项">
        <DraftFields draft={draft} omit={MAIN_FIELDS} />
      </Folded>
      <TestAndSave protocol="milky" index={index} draft={draft} onSaved={onSaved} />
    </Stack>
  )
}
