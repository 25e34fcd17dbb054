import { Card, Group } from '@mantine/core'
import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useFilters, usePage } from '../api/address.ts'
import { PlaceInput } from '../form/finders.tsx'
import { Empty, Loaded } from './layout.tsx'
import { Pager } from './pager.tsx'
import { SearchBox } from './search-box.tsx'

/** Narrows a page's list by words, group and person. They are `query` and `place` in the address. */
export function ListFilters({ hint, also }: { hint: string; also?: Record<string, string> }) {
  const [filter, narrow] = useFilters('query', 'place')
  return (
    <Group gap="xs">
      <SearchBox flex="1 1 14rem" hint={hint} value={filter.query} onSearch={(query) => narrow({ ...also, query })} />
      <PlaceInput value={filter.place} onChange={(place) => narrow({ ...also, place })} />
    </Group>
  )
}

interface ListProps<Item> {
  query: { data: { rows: Item[]; pages: number } | undefined; error: Error | null }
  /** `what` completes 还没有…, and `hint` says how one comes to be. */
  empty: { icon: LucideIcon; what: string; hint: string }
  /** The page's own filters in the address. */
  filters?: string[]
  children(row: Item): ReactNode
}

/** The page of a list that the address names. */
export function List<Item>({ query, empty: { icon, what, hint }, filters = [], children }: ListProps<Item>) {
  const [page, turnTo] = usePage()
  const isNarrowed = Object.values(useFilters('query', 'place', ...filters)[0]).some(Boolean)
  return (
    <Loaded query={query}>
      {({ rows, pages }) => (
        <>
          <Card className="rows">
            {rows.length === 0 && (
              <Empty icon={icon} title={isNarrowed ? `没有符合条件的${what}` : `还没有${what}`}>
                {!isNarrowed && hint}
              </Empty>
            )}
            {rows.map((row) => children(row))}
          </Card>
          <Pager total={pages} value={page} onChange={turnTo} />
        </>
      )}
    </Loaded>
  )
}
