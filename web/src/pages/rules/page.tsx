import { Badge, Card, Group, Stack, Text } from '@mantine/core'
import { Workflow } from 'lucide-react'
import { useState } from 'react'
import { useFilters } from '../../api/address.ts'
import type { Output } from '../../api/client.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { useClock, useGroups } from '../../api/names.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Folded } from '../../components/folded.tsx'
import { Empty, Loaded, Note, Page, Problem, Row } from '../../components/layout.tsx'
import { Pager } from '../../components/pager.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { Person } from '../records/origin.tsx'
import { NewRule } from './new-rule.tsx'

const COLOURS = { active: 'green', paused: 'gray', lapsed: 'red', ended: 'yellow', cancelled: 'gray' }
const PAGE_SIZE = 20

export default function Rules() {
  const rules = useApi('GET /rules', {}, { every: 5000 })
  const [{ query }, narrow] = useFilters('query')
  const [page, setPage] = useState(1)
  const search = (query: string) => {
    narrow({ query })
    setPage(1)
  }
  const [isAdding, setAdding] = useState(false)
  const { labelOf } = useGroups()
  const matching = (rules.data?.rows ?? [])
    .filter(({ group_id, rule, words }) => `${labelOf(group_id)} ${rule} ${words ?? ''}`.includes(query))
    .reverse()
  return (
    <Page
      title="群规则"
      description="有人发言、进群或到点时自动处理。除非要模型判断，否则不花 token。"
      actions={<AddButton onClick={() => setAdding(true)}>新建规则</AddButton>}
    >
      <SearchBox hint="按群名、群号或规则里的字找" value={query} onSearch={search} />
      <Loaded query={rules}>
        {() => (
          <Card className="rows">
            {matching.length === 0 && (
              <Empty icon={Workflow} title={query ? '没有符合条件的规则' : '还没有规则'}>
                群管理在群里说“以后有人发链接就撤回”也能设一条。
              </Empty>
            )}
            {matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((rule) => (
              <Rule key={rule.id} {...rule} />
            ))}
          </Card>
        )}
      </Loaded>
      <Pager total={Math.ceil(matching.length / PAGE_SIZE)} value={page} onChange={setPage} />
      <Dialog opened={isAdding} onClose={() => setAdding(false)} title="新建规则" size="xl">
        <NewRule onCreated={() => setAdding(false)} />
      </Dialog>
    </Page>
  )
}

function Rule({
  id,
  group_id,
  rule,
  status,
  label,
  remark,
  creator,
  fired,
  next_at,
}: Output<'GET /rules'>['rows'][number]) {
  const [pause, cancel] = [useAction('POST /rules/pause'), useAction('POST /rules/cancel', { done: '已删除' })]
  const clock = useClock()
  const isActive = status === 'active'
  const actions = (
    <>
      {status !== 'ended' && (
        <RowButton loading={pause.isPending} onClick={() => pause.mutate({ id, paused: isActive })}>
          {isActive ? '暂停' : '恢复'}
        </RowButton>
      )}
      <ConfirmButton verb="删除" onConfirm={() => cancel.mutate({ id })}>
        {rule}
      </ConfirmButton>
    </>
  )
  return (
    <Stack gap="xs">
      <Row actions={actions}>
        <Group gap={6}>
          <Text size="sm" fw={600}>
            规则 {id}
          </Text>
          <Badge color={COLOURS[status]}>{label}</Badge>
        </Group>
        <Text size="sm" className="verbatim">
          {rule}
        </Text>
        <Note size="xs">
          {useGroups().labelOf(group_id)} · 创建者：{typeof creator === 'number' ? <Person id={creator} /> : creator}
          {next_at && ` · 下一次：${clock(+new Date(next_at)).slice(0, -3)}`}
        </Note>
      </Row>
      <Problem>{remark}</Problem>
      {fired > 0 && (
        <Folded label={`命中了 ${fired} 次`}>
          <Firings id={id} />
        </Folded>
      )}
    </Stack>
  )
}

function Firings({ id }: { id: number }) {
  const [page, setPage] = useState(1)
  const clock = useClock()
  return (
    <Loaded query={useApi('GET /rules/firings', { id, page }, { every: 5000, smooth: true })}>
      {({ rows, pages }) => (
        <Stack gap={4}>
          {rows.map((firing) => (
            <Group key={firing.id} gap="0 0.75rem">
              <Note>{clock(firing.time)}</Note>
              {firing.user_id && (
                <Text size="sm">
                  <Person id={firing.user_id} />
                </Text>
              )}
              <Text size="sm">{firing.outcome ?? '还没有结果'}</Text>
            </Group>
          ))}
          <Pager total={pages} value={page} onChange={setPage} />
        </Stack>
      )}
    </Loaded>
  )
}
