import { Badge, Button, Group, Stack, Text, TextInput } from '@mantine/core'
import { Download, ListChecks } from 'lucide-react'
import { useState } from 'react'
import { useFilters, usePage } from '../../api/address.ts'
import { api, download, type Output } from '../../api/client.ts'
import { useAction, useApi, useTask } from '../../api/hooks.ts'
import { useClock } from '../../api/names.ts'
import { RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Folded } from '../../components/folded.tsx'
import { Loaded, Note, Page, Row } from '../../components/layout.tsx'
import { List, ListFilters } from '../../components/list.tsx'
import { Verbatim } from '../../components/output.tsx'
import { RecordForm } from '../../form/record-form.tsx'
import { useUnsaved } from '../../form/unsaved.ts'
import { duration } from '../../words.ts'
import { Origin } from './origin.tsx'

const COLOURS = {
  queued: 'gray',
  running: 'indigo',
  waiting_input: 'yellow',
  done: 'green',
  failed: 'red',
  cancelled: 'gray',
  interrupted: 'orange',
}

export default function Tasks() {
  const [[filter], [page]] = [useFilters('place', 'query'), usePage()]
  const tasks = useApi('GET /tasks', { ...filter, page }, { every: 3000, smooth: true })
  const hint = '比如让它统计一份群文件里的表格，做完把结果发回群里。需要 Docker 或 bubblewrap。'
  return (
    <Page title="后台任务" description="交给机器人在沙箱里慢慢做的事。">
      <ListFilters hint="搜索任务" />
      <List query={tasks} empty={{ icon: ListChecks, what: '任务', hint }}>
        {(task) => <Task key={task.id} {...task} />}
      </List>
    </Page>
  )
}

function Task(task: Output<'GET /tasks'>['rows'][number]) {
  const { id, status, label, goal, report, isActive } = task
  const cancel = useAction('POST /tasks/cancel', { done: '已取消' })
  const save = useTask((file: { id: number; name: string }) =>
    download('GET /tasks/file', { id, file: file.id }, file.name),
  )
  const clock = useClock()
  const actions = isActive ? (
    <ConfirmButton verb="取消任务" onConfirm={() => cancel.mutate({ id })}>
      任务 {id} 会立刻停下。
    </ConfirmButton>
  ) : (
    <Continue id={id} />
  )
  return (
    <Stack gap="xs">
      <Row actions={actions}>
        <Group gap={6}>
          <Text size="sm" fw={600}>
            任务 {id}
          </Text>
          <Badge color={COLOURS[status]}>{label}</Badge>
        </Group>
        <Text size="sm" lineClamp={4} className="verbatim">
          {goal}
        </Text>
        <Note size="xs">
          {clock(task.createdAt)} · <Origin {...task} /> · 请求模型 {task.modelCalls} 次，用时{' '}
          {duration(task.milliseconds)}
        </Note>
      </Row>
      {report && <Verbatim height={160}>{report}</Verbatim>}
      {task.files.length > 0 && (
        <Group gap="xs">
          {task.files.map((file) => (
            <RowButton key={file.id} leftSection={<Download size={14} />} onClick={() => save.mutate(file)}>
              {file.name}（{Math.ceil(file.size / 1024)} KB）
            </RowButton>
          ))}
        </Group>
      )}
      {status === 'waiting_input' && <Answer id={id} />}
      <Folded label="经过">
        <Steps id={id} isActive={isActive} />
      </Folded>
    </Stack>
  )
}

const FURTHER_WORK = { properties: { text: { type: 'string', description: '接下来做什么；它还留着上次的文件和经过' } } }

function Continue({ id }: { id: number }) {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <RowButton onClick={() => setOpen(true)}>接着做</RowButton>
      <Dialog opened={isOpen} onClose={() => setOpen(false)} title={`继续任务 ${id}`}>
        <RecordForm
          schema={FURTHER_WORK}
          initial={{}}
          verb="继续"
          isOptional
          save={(more) => api('POST /tasks/continue', { id, ...more })}
          onClose={() => setOpen(false)}
        />
      </Dialog>
    </>
  )
}

function Answer({ id }: { id: number }) {
  const [text, setText] = useState('')
  const answer = useAction('POST /tasks/answer')
  useUnsaved(text !== '')
  return (
    <Group gap="xs" wrap="nowrap">
      <TextInput
        flex={1}
        aria-label="你的回答"
        placeholder="你的回答"
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      <Button disabled={!text.trim()} onClick={() => answer.mutate({ id, text })}>
        回答
      </Button>
    </Group>
  )
}

function Steps({ id, isActive }: { id: number; isActive: boolean }) {
  const steps = useApi('GET /tasks/steps', { id }, { every: isActive ? 3000 : undefined })
  return (
    <Loaded query={steps}>
      {(data) => <Verbatim height={480}>{data.join('\n\n') || '模型还什么都没做。'}</Verbatim>}
    </Loaded>
  )
}
