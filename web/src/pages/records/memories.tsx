import { Badge, Button, Group, Stack, Switch, Text, Textarea } from '@mantine/core'
import { Brain } from 'lucide-react'
import { useState } from 'react'
import { useFilters, usePage } from '../../api/address.ts'
import { api, type Output } from '../../api/client.ts'
import { useAction, useApi, useTask } from '../../api/hooks.ts'
import { useClock, usePlaces } from '../../api/names.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Note, Page, Problem, Row } from '../../components/layout.tsx'
import { List, ListFilters } from '../../components/list.tsx'
import { PlaceInput } from '../../form/finders.tsx'
import { useUnsaved } from '../../form/unsaved.ts'

type Memory = Output<'GET /memories'>['rows'][number]

const CATEGORIES: Record<string, string> = {
  profile: '资料',
  preference: '喜好',
  event: '经历',
  relation: '关系',
  topic: '话题',
  custom: '其他',
}

export default function Memories() {
  const [[filter], [page]] = [useFilters('place', 'query'), usePage()]
  const memories = useApi('GET /memories', { ...filter, page }, { smooth: true })
  const describePlace = usePlaces(memories.data?.rows ?? [])
  const [dialog, setDialog] = useState<{ memory?: Memory }>()
  const close = () => setDialog(undefined)
  return (
    <Page
      title="记忆"
      description="私聊里记下的事不会出现在群里，一个群的也不会到另一个群。"
      actions={<AddButton onClick={() => setDialog({})}>记一条</AddButton>}
    >
      <ListFilters hint="搜索记忆" />
      {!!memories.data?.total && <Note>共 {memories.data.total} 条</Note>}
      <List query={memories} empty={{ icon: Brain, what: '记忆', hint: '在聊天里说“记住我喜欢猫”，它就会记下来。' }}>
        {(memory) => (
          <MemoryRow
            key={memory.id}
            memory={memory}
            place={describePlace(memory)}
            onEdit={() => setDialog({ memory })}
          />
        )}
      </List>
      <Dialog
        opened={dialog !== undefined}
        onClose={close}
        title={dialog?.memory ? describePlace(dialog.memory) : '记一条'}
      >
        {dialog && <MemoryForm memory={dialog.memory} onSaved={close} />}
      </Dialog>
    </Page>
  )
}

function MemoryRow({ memory, place, onEdit }: { memory: Memory; place: string; onEdit(): void }) {
  const forget = useAction('DELETE /memories', { done: '已忘掉' })
  const clock = useClock()
  const actions = (
    <>
      <RowButton onClick={onEdit}>编辑</RowButton>
      <ConfirmButton verb="忘掉" onConfirm={() => forget.mutate({ id: memory.id })}>
        这条记忆和它的历史版本会被彻底抹去。
      </ConfirmButton>
    </>
  )
  return (
    <Row actions={actions}>
      <Text size="sm" lineClamp={4} className="verbatim">
        {memory.content}
      </Text>
      <Group gap={6}>
        <Badge>{CATEGORIES[memory.category] ?? memory.category}</Badge>
        <Note size="xs">
          {place} · {clock(memory.updated)}
        </Note>
      </Group>
    </Row>
  )
}

function MemoryForm({ memory, onSaved }: { memory?: Memory; onSaved(): void }) {
  const [content, setContent] = useState(memory?.content ?? '')
  const [place, setPlace] = useState('')
  const [isGlobal, setGlobal] = useState(false)
  useUnsaved(content !== (memory?.content ?? ''))
  const history = useApi('GET /memories/history', { id: memory?.id ?? 0 }, { enabled: memory !== undefined }).data ?? []
  const clock = useClock()
  const write = () =>
    memory
      ? api('PUT /memories', { id: memory.id, updated: memory.updated, content })
      : api('POST /memories', { place: isGlobal ? 'global' : place, content })
  const save = useTask(write, { done: '已保存', quiet: true })
  return (
    <Stack>
      {!memory && (
        <>
          <div hidden={isGlobal}>
            <Text size="sm" fw={500} mb={4}>
              记在哪里：一个群、一个人的私聊，或群里的某个人
            </Text>
            <PlaceInput value={place} onChange={setPlace} />
          </div>
          <Switch label="所有会话都看得到" checked={isGlobal} onChange={() => setGlobal(!isGlobal)} />
        </>
      )}
      <Textarea
        data-autofocus
        autosize
        minRows={3}
        label="内容"
        value={content}
        onChange={(event) => setContent(event.currentTarget.value)}
      />
      <Problem>{save.error?.message}</Problem>
      <Button
        ml="auto"
        disabled={!content.trim() || content === memory?.content || !(memory || place || isGlobal)}
        loading={save.isPending}
        onClick={() => save.mutate(undefined, { onSuccess: onSaved })}
      >
        保存
      </Button>
      <div className="rows">
        {history.slice(1).map((version) => (
          <Row key={version.time} actions={<RowButton onClick={() => setContent(version.content)}>用这一版</RowButton>}>
            <Text size="sm" className="verbatim">
              {version.content}
            </Text>
            <Note size="xs">{clock(version.time)}</Note>
          </Row>
        ))}
      </div>
    </Stack>
  )
}
