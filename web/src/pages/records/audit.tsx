import { Badge, Button, Card, Group, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core'
import { useInfiniteQuery, useMutation } from '@tanstack/react-query'
import { ScrollText } from 'lucide-react'
import { useEffect } from 'react'
import { useFilters } from '../../api/address.ts'
import { api, type Input, type Output } from '../../api/client.ts'
import { useClock, useGroups, usePeople } from '../../api/names.ts'
import { RowButton } from '../../components/buttons.tsx'
import { Empty, Loaded, Name, Note, Page, Problem, Row } from '../../components/layout.tsx'
import { OutcomeBadge } from '../../components/output.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { GroupInput } from '../../form/finders.tsx'
import { duration, toOptions } from '../../words.ts'

type Filter = Input<'GET /audit'>
type AuditRow = Output<'GET /audit'>['rows'][number]

const PAGE_SIZE = 50
const KINDS = { '': '全部调用', failed: '只看失败的', changes: '只看写操作' }
const DOORS: Record<string, string> = {
  chat: '聊天',
  schedule: '定时任务',
  task: '后台任务',
  panel: '面板',
  cli: '命令行',
  stdio: 'MCP',
  http: 'MCP',
}

function useAudit(filter: Filter) {
  const query = useInfiniteQuery({
    queryKey: ['GET /audit', filter],
    queryFn: ({ pageParam }) => api('GET /audit', { ...filter, limit: PAGE_SIZE, before: pageParam }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next }) => next,
  })
  const { data, isFetching, isError, fetchNextPage } = query
  const rows = data?.pages.flatMap((page) => page.rows) ?? []
  // The host searches a long log a stretch at a time.
  const nextStretch = rows.length < PAGE_SIZE && !isFetching && !isError && data?.pages.at(-1)?.next
  useEffect(() => {
    if (nextStretch) void fetchNextPage()
  }, [nextStretch, fetchNextPage])
  return { query, rows }
}

export default function Audit() {
  const [{ group, only, ...words }, narrow] = useFilters('tool', 'person', 'group', 'only', 'day')
  const { query, rows } = useAudit({ ...words, only: only as Filter['only'], chat: group && `group:${group}` })
  const groups = useGroups()
  const people = usePeople(rows.flatMap((row) => [row.caller, ...targetsOf(row)]))
  return (
    <Page title="调用记录" description="每一次工具调用，不论从哪里来。只记参数，不记结果。">
      <SimpleGrid cols={{ base: 2, md: 5 }} spacing="xs">
        <SearchBox hint="工具名或用途" value={words.tool} onSearch={(tool) => narrow({ tool })} />
        <SearchBox hint="谁做的，或对谁" value={words.person} onSearch={(person) => narrow({ person })} />
        <GroupInput value={group} onChange={(id) => narrow({ group: id })} />
        <NativeSelect
          aria-label="种类"
          data={toOptions(KINDS)}
          value={only}
          onChange={(event) => narrow({ only: event.currentTarget.value })}
        />
        <TextInput
          type="date"
          leftSection={<Note size="xs">截至</Note>}
          leftSectionWidth={40}
          aria-label="到哪一天为止"
          value={words.day}
          onChange={(event) => narrow({ day: event.currentTarget.value })}
        />
      </SimpleGrid>
      <Loaded query={query}>
        {() => (
          <Card className="rows">
            {rows.length === 0 && <Empty icon={ScrollText} title={query.hasNextPage ? '还在往前找……' : '没有记录'} />}
            {rows.map((row) => (
              <Call key={row.id} row={row} labelOf={(id) => (groups.nameOf(id) ? groups : people).labelOf(id)} />
            ))}
          </Card>
        )}
      </Loaded>
      {query.hasNextPage && (
        <Button variant="default" mx="auto" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          更早的
        </Button>
      )}
    </Page>
  )
}

const targetsOf = ({ targets }: AuditRow) => targets?.split(' ') ?? []

function Call({ row, labelOf }: { row: AuditRow; labelOf(id: string): string }) {
  // The list is not read again, or the undo's own record would push every row down.
  const undo = useMutation({ mutationFn: () => api('POST /audit/undo', { id: row.id }) })
  const clock = useClock()
  const groups = useGroups()
  const place = (chat: string | null) =>
    chat && (chat.startsWith('group:') ? groups.labelOf(chat.slice('group:'.length)) : '私聊')
  // The host's sentences give people by number alone.
  const named = (text = '') =>
    text.replace(/(?<![（(\d])\d{5,}/g, (id) => (targetsOf(row).includes(id) ? labelOf(id) : id))
  const others = targetsOf(row).filter((id) => row.chat !== `group:${id}`)
  const actions =
    row.isUndone || undo.isSuccess ? (
      <Badge color="gray">已撤销</Badge>
    ) : (
      row.undo && (
        <RowButton
          aria-label={undo.isError ? undefined : `撤销${named(row.undo)}`}
          title={`撤销${named(row.undo)}`}
          loading={undo.isPending}
          onClick={() => undo.mutate()}
        >
          {undo.isError ? '再试一次' : '撤销'}
        </RowButton>
      )
    )
  return (
    <Row actions={actions}>
      <Group gap={8}>
        <Name>{row.tool}</Name>
        <OutcomeBadge outcome={row.outcome} />
        <Note size="xs">
          {[
            clock(row.time),
            row.rule ? `规则 ${row.rule}` : DOORS[row.via],
            place(row.chat),
            labelOf(row.caller),
            others.length > 0 && `对 ${others.map(labelOf).join('、')}`,
            duration(row.milliseconds),
          ]
            .filter(Boolean)
            .join(' · ')}
        </Note>
      </Group>
      {row.arguments && row.arguments !== '{}' && (
        <Text size="xs" ff="monospace" className="verbatim">
          {row.arguments}
        </Text>
      )}
      {row.message && (
        <Text size="xs" c="var(--mantine-color-error)" className="verbatim">
          {named(row.message)}
        </Text>
      )}
      <Problem>{named(undo.error?.message)}</Problem>
    </Row>
  )
}
