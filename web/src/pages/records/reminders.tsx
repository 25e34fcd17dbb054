import { Badge, Group, SegmentedControl, Text } from '@mantine/core'
import { Bell } from 'lucide-react'
import { useState } from 'react'
import { useFilters, usePage } from '../../api/address.ts'
import { api, type Output } from '../../api/client.ts'
import { complain, useAction, useApi } from '../../api/hooks.ts'
import { useClock } from '../../api/names.ts'
import { RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Note, Page, Row } from '../../components/layout.tsx'
import { List, ListFilters } from '../../components/list.tsx'
import { PersonField } from '../../form/pickers.tsx'
import { RecordForm } from '../../form/record-form.tsx'
import { toOptions } from '../../words.ts'
import { Origin, Person } from './origin.tsx'

const STATUSES = { pending: '未到期', delivered: '已送达', blocked: '没送到', cancelled: '已取消' }

type Status = keyof typeof STATUSES

export default function Reminders() {
  const [[filter, narrow], [page]] = [useFilters('status', 'place', 'query'), usePage()]
  const status = (filter.status || 'pending') as Status
  const reminders = useApi('GET /reminders', { ...filter, status, page }, { every: 5000, smooth: true })
  const statuses = (
    <SegmentedControl
      aria-label="状态"
      data={toOptions(STATUSES)}
      value={status}
      onChange={(next) => narrow({ status: next })}
    />
  )
  const empty = { icon: Bell, what: `${STATUSES[status]}的提醒`, hint: '在聊天里说“明早八点叫我起床”就能设一个。' }
  return (
    <Page title="提醒" description="到点发出的提醒，和到点让模型去办的事。" actions={statuses}>
      <ListFilters hint="搜索提醒" />
      <List query={reminders} empty={empty}>
        {(job) => <Reminder key={job.id} {...job} />}
      </List>
    </Page>
  )
}

type Job = Output<'GET /reminders'>['rows'][number]

const personOf = ({ chat, recipient }: Job) => (chat?.type === 'private' ? chat.id : recipient)

function Reminder(job: Job) {
  const cancel = useAction('POST /reminders/cancel', { done: '已取消' })
  const [isChanging, setChanging] = useState(false)
  const clock = useClock()
  const { chat, recipient, deliveredAt, remark } = job
  const actions = job.status === 'pending' && (
    <>
      <RowButton onClick={() => setChanging(true)}>修改</RowButton>
      <ConfirmButton verb="取消提醒" onConfirm={() => cancel.mutate({ id: job.id })}>
        {job.text}
      </ConfirmButton>
    </>
  )
  const person = personOf(job)
  return (
    <Row actions={actions}>
      <Group gap={6}>
        <Text size="sm" fw={600}>
          {clock(job.dueAt).slice(0, -3)}
        </Text>
        {job.repeat && <Badge>{job.phrase}</Badge>}
        {job.kind === 'task' && <Badge color="grape">交给模型</Badge>}
      </Group>
      <Text size="sm" lineClamp={4} className="verbatim">
        {job.text}
      </Text>
      <Note size="xs">
        发给：{person ? <Person id={person} /> : chat ? '全群' : '第一位主人'}
        {recipient && job.prefersPrivate && '，先试私聊'} · <Origin {...job} />
      </Note>
      <Note size="xs">
        {deliveredAt ? `上次送达：${clock(deliveredAt)}` : '没有送达的记录'}
        {remark && ` · ${remark}`}
      </Note>
      <Dialog opened={isChanging} onClose={() => setChanging(false)} title="修改提醒">
        <Change job={job} onClose={() => setChanging(false)} />
      </Dialog>
    </Row>
  )
}

function Change({ job, onClose }: { job: Job; onClose(): void }) {
  const now = `${useClock()(job.dueAt).slice(0, -3)}${job.repeat ? `（${job.phrase}）` : ''}`
  const properties = {
    text: { type: 'string', description: '内容' },
    time: { type: 'string', description: `新的时间；如 明天下午3点、每周一9点。不填则仍是 ${now}` },
    recipient: { type: 'string', description: job.chat?.type === 'group' ? '发给谁；留空就是发给全群' : '发给谁' },
  }
  const initial = { text: job.text, recipient: personOf(job)?.toString() }
  async function save({ text = '', time, recipient }: { text?: string; time?: string; recipient?: string }) {
    const { note } = await api('POST /reminders/change', {
      id: job.id,
      text: text === initial.text ? undefined : text,
      time,
      recipient: recipient === initial.recipient ? undefined : (recipient ?? 'group'),
    })
    if (note) complain(note)
  }
  return <RecordForm schema={{ properties }} inputs={{ recipient: PersonField }} {...{ initial, save, onClose }} />
}
