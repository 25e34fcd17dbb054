import { Card, NativeSelect, Select, SimpleGrid, TextInput } from '@mantine/core'
import { Footprints } from 'lucide-react'
import { useState } from 'react'
import type { Input } from '../../api/client.ts'
import { useApi } from '../../api/hooks.ts'
import { useGroups } from '../../api/names.ts'
import { Empty, Loaded, Note, Page } from '../../components/layout.tsx'
import { Pager } from '../../components/pager.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { TURN_OUTCOMES, Turn } from './turn.tsx'

type Filter = Input<'GET /turns'>

const PAGE_SIZE = 20
const CHOICES = [
  { value: '', label: '全部结果' },
  ...(['spoke', 'silent', 'failed', 'skipped'] as const).map((value) => ({ value, label: TURN_OUTCOMES[value].label })),
]

export default function Turns() {
  const [filter, setFilter] = useState<Filter>({})
  const [page, setPage] = useState(1)
  const narrow = (more: Filter) => {
    setFilter((current) => ({ ...current, ...more }))
    setPage(1)
  }
  const found = useApi('GET /turns', { ...filter, page, limit: PAGE_SIZE }, { every: 1500, smooth: true })
  const groups = useGroups()
  return (
    <Page title="对话记录" description="机器人为什么这样回答，或者为什么没有回答。# 命令不经过模型，办成的见调用记录。">
      <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} spacing="xs">
        <SearchBox hint="名字、QQ 号或说过的话" onSearch={(words) => narrow({ words })} />
        <Select
          aria-label="群"
          placeholder="哪个群"
          searchable
          clearable
          clearButtonProps={{ 'aria-label': '不限群' }}
          data={groups.all}
          onChange={(id) => narrow({ group_id: id ? Number(id) : undefined })}
        />
        <NativeSelect
          aria-label="结果"
          data={CHOICES}
          onChange={(event) => narrow({ outcome: event.currentTarget.value as Filter['outcome'] })}
        />
        <TextInput
          type="datetime-local"
          leftSection={<Note size="xs">截至</Note>}
          leftSectionWidth={40}
          aria-label="到什么时候为止"
          onChange={(event) => narrow({ until: event.currentTarget.value })}
        />
      </SimpleGrid>
      <Loaded query={found}>
        {({ running, rows, hasMore }) => (
          <>
            <Card className="rows">
              {running.length + rows.length === 0 && (
                <Empty icon={Footprints} title="没有记录">
                  机器人每醒来一次，或者有人找它而它没有回应，这里就多一条。找不到某条消息，说明它不是对机器人说的，或者没有送到。
                </Empty>
              )}
              {[...running, ...rows].map((row) => (
                <Turn
                  key={row.id}
                  row={row}
                  place={row.group_id ? groups.labelOf(row.group_id) : '私聊'}
                  from="turns"
                />
              ))}
            </Card>
            {!found.isPlaceholderData && <Pager total={page + Number(hasMore)} value={page} onChange={setPage} />}
          </>
        )}
      </Loaded>
    </Page>
  )
}
