import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core'
import { Footprints } from 'lucide-react'
import { useFilters, usePage } from '../../api/address.ts'
import type { Input } from '../../api/client.ts'
import { useApi } from '../../api/hooks.ts'
import { useGroups } from '../../api/names.ts'
import { Note, Page } from '../../components/layout.tsx'
import { List, ListFilters } from '../../components/list.tsx'
import { TURN_OUTCOMES, Turn } from './turn.tsx'

const PAGE_SIZE = 20
const CHOICES = [
  { value: '', label: '全部结果' },
  ...(['spoke', 'silent', 'failed', 'skipped'] as const).map((value) => ({ value, label: TURN_OUTCOMES[value].label })),
]
const DESCRIPTION = '机器人为什么这样回答，或者为什么没有回答。找不到某条消息，说明它不是对机器人说的，或者没有送到。'
const HINT = '机器人每醒来一次，或者有人找它而它没有回应，这里就多一条。'

export default function Turns() {
  const [[filter, narrow], [page]] = [useFilters('query', 'place', 'outcome', 'until'), usePage()]
  const input = { ...filter, page, limit: PAGE_SIZE } as Input<'GET /turns'>
  const { data, error } = useApi('GET /turns', input, { every: 1500, smooth: true })
  const groups = useGroups()
  return (
    <Page title="对话记录" description={DESCRIPTION}>
      <ListFilters hint="名字、QQ 号或说过的话" />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
        <NativeSelect
          aria-label="结果"
          data={CHOICES}
          value={filter.outcome}
          onChange={(event) => narrow({ outcome: event.currentTarget.value })}
        />
        <TextInput
          type="datetime-local"
          leftSection={<Note size="xs">截至</Note>}
          leftSectionWidth={40}
          aria-label="到什么时候为止"
          value={filter.until}
          onChange={(event) => narrow({ until: event.currentTarget.value })}
        />
      </SimpleGrid>
      <List
        query={{ data: data && { rows: [...data.running, ...data.rows], pages: data.pages }, error }}
        empty={{ icon: Footprints, what: '记录', hint: HINT }}
        filters={['outcome', 'until']}
      >
        {(row) => (
          <Turn key={row.id} row={row} place={row.group_id ? groups.labelOf(row.group_id) : '私聊'} from="turns" />
        )}
      </List>
    </Page>
  )
}
