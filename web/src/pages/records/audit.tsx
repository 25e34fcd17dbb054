import { Button, Card, Group, NativeSelect, Select, SimpleGrid, Text, TextInput } from '@mantine/core'
import { useInfiniteQuery } from '@tanstack/react-query'
import { ScrollText } from 'lucide-react'
import { useEffect, useState } from 'react'
import { api, type Input, type Output } from '../../api/client.ts'
import { useAction } from '../../api/hooks.ts'
import { useClock, useGroups } from '../../api/names.ts'
import { RowButton } from '../../components/buttons.tsx'
import { Empty, Loaded, Name, Note, Page, Row } from '../../components/layout.tsx'
import { OutcomeBadge } from '../../components/output.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { duration, toOptions } from '../../words.ts'

type Filter = Input<'GET /audit'>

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
  const [filter, setFilter] = useState<Filter>({})
  const narrow = (more: Filter) => setFilter((current) => ({ ...current, ...more }))
  const { query, rows } = useAudit(filter)
  const groups = useGroups()
  return (
    <Page title="调用记录" description="每一次工具调用，不论从哪里来。只记参数，不记结果。">
      <SimpleGrid cols={{ base: 2, md: 5 }} spacing="xs">
        <SearchBox hint="完整的工具名" onSearch={(tool) => narrow({ tool })} />
        <SearchBox hint="QQ 号或令牌名" onSearch={(caller) => narrow({ caller })} />
        <Select
          aria-label="群"
          placeholder="哪个群"
          searchable
          data={groups.all}
          onChange={(id) => narrow({ chat: id ? `group:${id}` : '' })}
        />
        <NativeSelect
          aria-label="种类"
          data={toOptions(KINDS)}
          onChange={(event) => narrow({ only: event.currentTarget.value as Filter['only'] })}
        />
        <TextInput
          type="date"
          leftSection={<Note size="xs">截至</Note>}
          leftSectionWidth={40}
          aria-label="到哪一天为止"
          onChange={(event) => narrow({ day: event.currentTarget.value })}
        />
      </SimpleGrid>
      <Loaded query={query}>
        {() => (
          <Card className="rows">
            {rows.length === 0 && <Empty icon={ScrollText} title={query.hasNextPage ? '还在往前找……' : '没有记录'} />}
            <Records rows={rows} labelOf={groups.labelOf} />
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

function Records({ rows, labelOf }: { rows: Output<'GET /audit'>['rows']; labelOf(id: string): string }) {
  const undo = useAction('POST /audit/undo', { done: '已撤销' })
  const clock = useClock()
  const place = (chat: string | null) =>
    chat && (chat.startsWith('group:') ? labelOf(chat.slice('group:'.length)) : '私聊')
  return rows.map((row) => {
    const actions = row.undo && (
      <RowButton aria-label={`撤销${row.undo}`} onClick={() => undo.mutate({ id: row.id })}>
        撤销
      </RowButton>
    )
    return (
      <Row key={row.id} actions={actions}>
        <Group gap={8}>
          <Name>{row.tool}</Name>
          <OutcomeBadge outcome={row.outcome} />
          <Note size="xs">
            {[
              clock(row.time),
              row.rule ? `规则 ${row.rule}` : DOORS[row.via],
              place(row.chat),
              row.caller,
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
            {row.message}
          </Text>
        )}
      </Row>
    )
  })
}
