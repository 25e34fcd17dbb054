import { Card, SimpleGrid, Switch } from '@mantine/core'
import { SearchX } from 'lucide-react'
import { useState } from 'react'
import { useFilters } from '../../api/address.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { Dialog } from '../../components/dialog.tsx'
import { Empty, Loaded, Page } from '../../components/layout.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { type Category, CategoryCard } from './category-card.tsx'
import { type Tool, ToolList } from './tool-list.tsx'

const MOST_MATCHES = 30

export default function Tools() {
  const categories = useApi('GET /tools/categories', {})
  const [{ query }, narrow] = useFilters('query')
  const [openKey, setOpenKey] = useState<string>()
  const open = categories.data?.find(({ key }) => key === openKey)
  const isShown = ({ key, toolCount }: Category) => toolCount > 0 || (key !== 'custom' && key !== 'external')
  return (
    <Page title="工具" description="开关立即生效。关掉的工具，模型找不到，也调用不了。" actions={<MasterSwitch />}>
      <SearchBox hint="搜索工具，比如：让他闭嘴" value={query} onSearch={(words) => narrow({ query: words })} />
      <Loaded query={categories}>
        {(data) =>
          query ? (
            <Matches query={query} tools={data.flatMap(({ tools }) => tools)} />
          ) : (
            <SimpleGrid cols={{ base: 1, xs: 2, md: 3, lg: 4 }} spacing="sm">
              {data.filter(isShown).map((category) => (
                <CategoryCard key={category.key} category={category} onOpen={() => setOpenKey(category.key)} />
              ))}
            </SimpleGrid>
          )
        }
      </Loaded>
      <Dialog isSide opened={open !== undefined} onClose={() => setOpenKey(undefined)} title={open?.name} size="xl">
        {open && <ToolList tools={open.tools} />}
      </Dialog>
    </Page>
  )
}

function MasterSwitch() {
  const enabled = useApi('GET /tools/builtin/config', {}).data?.enabled ?? true
  const change = useAction('PUT /tools/builtin/config')
  return (
    <Switch
      label="内置工具总开关"
      labelPosition="left"
      checked={enabled}
      onChange={() => change.mutate({ enabled: !enabled })}
    />
  )
}

/** What the model's own search finds, then names that merely contain the text. */
function Matches({ query, tools }: { query: string; tools: Tool[] }) {
  const found = useApi('GET /tools/search', { query }, { smooth: true })
  return (
    <Loaded query={found}>
      {(names) => {
        const ranked = [query, ...names].flatMap((name) => tools.find((tool) => tool.name === name) ?? [])
        const matches = [...new Set([...ranked, ...tools.filter(({ name }) => name.includes(query))])].slice(
          0,
          MOST_MATCHES,
        )
        return (
          <Card>
            {matches.length > 0 ? (
              <ToolList tools={matches} />
            ) : (
              <Empty icon={SearchX} title="没有找到，换个说法试试" />
            )}
          </Card>
        )
      }}
    </Loaded>
  )
}
