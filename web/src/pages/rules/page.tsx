import { Badge, Group, Stack, Text } from '@mantine/core'
import { Workflow } from 'lucide-react'
import { useState } from 'react'
import { useFilters, usePage } from '../../api/address.ts'
import type { Output } from '../../api/client.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { useClock, useGroups, usePeople } from '../../api/names.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Folded } from '../../components/folded.tsx'
import { Loaded, Note, Page, Problem, Row } from '../../components/layout.tsx'
import { List } from '../../components/list.tsx'
import { Pager } from '../../components/pager.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { Person } from '../records/origin.tsx'
import { NewRule } from './new-rule.tsx'

const COLOURS = { active: 'green', paused: 'gray', lapsed: 'red', ended: 'yellow', cancelled: 'gray' }
const PAGE_SIZE = 20

type RuleRow = Output<'GET /rules'>['rows'][number]

export default function Rules() {
  const rules = useApi('GET /rules', {}, { every: 5000 })
  const [[{ query }, narrow], [page]] = [useFilters('query'), usePage()]
  const [isAdding, setAdding] = useState(false)
  const all = rules.data?.rows ?? []
  const [groups, people] = [useGroups(), usePeople(all.map(({ creator }) => creator))]
  const originOf = ({ group_id, creator }: RuleRow) =>
    `${groups.labelOf(group_id)} · 创建者：${people.labelOf(creator)}`
  const matching = all
    .filter((row) => `${originOf(row)} ${row.rule} ${row.words ?? ''}`.toLowerCase().includes(query.toLowerCase()))
    .reverse()
  const data = rules.data && {
    rows: matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE),
    pages: Math.ceil(matching.length / PAGE_SIZE),
  }
  const empty = { icon: Workflow, what: '规则', hint: '群管理在群里说“以后有人发链接就撤回”也能设一条。' }
  return (
    <Page
      title="群规则"
      description="有人发言、进群或到点时自动处理。除非要模型判断，否则不花 token。"
      actions={<AddButton onClick={() => setAdding(true)}>新建规则</AddButton>}
    >
      <SearchBox hint="按群、创建者或规则里的字找" value={query} onSearch={(words) => narrow({ query: words })} />
      <List query={{ data, error: rules.error }} empty={empty}>
        {(row) => <Rule key={row.id} {...row} origin={originOf(row)} />}
      </List>
      <Dialog opened={isAdding} onClose={() => setAdding(false)} title="新建规则" size="xl">
        <NewRule onCreated={() => setAdding(false)} />
      </Dialog>
    </Page>
  )
}

function Rule({ id, rule, status, label, remark, fired, next_at, origin }: RuleRow & { origin: string }) {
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
          {origin}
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
