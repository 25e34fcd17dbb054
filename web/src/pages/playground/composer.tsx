import { ActionIcon, Button, Checkbox, Group, SegmentedControl, Stack, Textarea } from '@mantine/core'
import { SendHorizontal } from 'lucide-react'
import { useState } from 'react'
import type { Input } from '../../api/client.ts'
import { useAction } from '../../api/hooks.ts'
import { useStatus } from '../../api/status.ts'
import { COMMANDS, REQUESTS } from './cast.ts'

interface ComposerProps {
  chat: Input<'GET /playground'>
  cast: { userId: number; label: string }[]
  userId: number
  onChooseSpeaker(userId: number): void
}

export function Composer({ chat, cast, userId, onChooseSpeaker }: ComposerProps) {
  const [text, setText] = useState('')
  const [mentions, setMentions] = useState(true)
  const { hasModel } = useStatus()
  const say = useAction('POST /playground/say')
  const send = () => {
    if (!text.trim()) return
    say.mutate({ chat, userId, text: text.trim(), mentionsBot: mentions && !/^\s*([#＃]|(确认|取消)\s*$)/.test(text) })
    setText('')
  }
  return (
    <Stack gap="xs" p="sm">
      <Group gap={6}>
        {(hasModel ? REQUESTS : COMMANDS).map((sample) => (
          <Button key={sample} size="compact-xs" variant="default" radius="xl" fw={400} onClick={() => setText(sample)}>
            {sample.replace(/ \{.*/, '')}
          </Button>
        ))}
      </Group>
      <Group justify="space-between" gap="xs">
        <SegmentedControl
          size="xs"
          aria-label="以谁的身份说话"
          data={cast.map((person) => ({ value: String(person.userId), label: person.label }))}
          value={String(userId)}
          onChange={(id) => onChooseSpeaker(Number(id))}
        />
        {chat.type === 'group' && (
          <Checkbox size="xs" label="@ 机器人" checked={mentions} onChange={() => setMentions(!mentions)} />
        )}
      </Group>
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <Textarea
          flex={1}
          autosize
          maxRows={4}
          aria-label="消息"
          placeholder={hasModel ? '回车发送' : '还没有模型，先试试 # 开头的命令'}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => {
            // An input method's Enter picks a word.
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
            event.preventDefault()
            send()
          }}
        />
        <ActionIcon size={36} aria-label="发送" onClick={send}>
          <SendHorizontal size={18} />
        </ActionIcon>
      </Group>
    </Stack>
  )
}
