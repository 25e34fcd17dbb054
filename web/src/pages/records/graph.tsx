import { Button, Card, ColorSwatch, Group } from '@mantine/core'
import { Network } from 'lucide-react'
import { useState } from 'react'
import { useFilters } from '../../api/address.ts'
import type { Output } from '../../api/client.ts'
import { useApi } from '../../api/hooks.ts'
import { RowButton } from '../../components/buttons.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Empty, Loaded, Note, Page, Section } from '../../components/layout.tsx'
import { ListFilters } from '../../components/list.tsx'
import { GraphDrawing, TYPES } from './graph-drawing.tsx'
import { GraphRecord } from './graph-record.tsx'

export default function Graph() {
  const [filter, narrow] = useFilters('place', 'query', 'centre')
  const graph = useApi('GET /graph', filter, { smooth: true })
  const deleted = useApi('GET /graph/deleted', { place: filter.place }).data ?? []
  const [chosen, setChosen] = useState<string>()
  const centreOn = (centre: string) => {
    narrow({ centre })
    setChosen(undefined)
  }
  return (
    <Page
      title="知识图谱"
      description="点一个实体或关系，修改它、查看历史，或抹除。"
      actions={
        filter.centre && (
          <Button variant="default" onClick={() => centreOn('')}>
            看全部
          </Button>
        )
      }
    >
      <ListFilters hint="搜索实体" also={{ centre: '' }} />
      <Card>
        <Loaded query={graph}>
          {(data) =>
            data.nodes.length === 0 ? (
              <Empty icon={Network} title={filter.place || filter.query ? '没有符合条件的实体' : '图谱还是空的'}>
                机器人在聊天里记下的人、事、物和它们的关系会画在这里。
              </Empty>
            ) : (
              <>
                <GraphDrawing graph={data} chosen={chosen} onChoose={setChosen} />
                <Legend {...data} />
              </>
            )
          }
        </Loaded>
      </Card>
      {deleted.length > 0 && (
        <Section title="最近删除的">
          <Group gap="xs">
            {deleted.map(({ id, name }) => (
              <RowButton key={id} onClick={() => setChosen(id)}>
                {name}
              </RowButton>
            ))}
          </Group>
        </Section>
      )}
      <Dialog isSide opened={chosen !== undefined} onClose={() => setChosen(undefined)} title="详情和历史" size="md">
        {chosen && (
          <GraphRecord
            key={chosen}
            id={chosen}
            onChoose={setChosen}
            onCentre={() => centreOn(chosen)}
            onErased={() => centreOn('')}
          />
        )}
      </Dialog>
    </Page>
  )
}

function Legend({ total, edges, hasMoreEntities, hasMoreRelations }: Output<'GET /graph'>) {
  return (
    <Group gap="sm" mt="sm">
      {Object.values(TYPES).map(({ label, color }) => (
        <Group key={label} gap={4}>
          <ColorSwatch size={10} withShadow={false} color={`var(--mantine-color-${color}-5)`} />
          <Note size="xs">{label}</Note>
        </Group>
      ))}
      <Note size="xs" ml="auto">
        共 {total} 个实体{hasMoreEntities && '，只画了一部分，其余的可以按名字找'}
        {hasMoreRelations && `。关系太多，只画了 ${edges.length} 条`}
      </Note>
    </Group>
  )
}
