import { Badge, Group, Stack, Text } from '@mantine/core'
import { useAction, useApi } from '../../api/hooks.ts'
import { useClock } from '../../api/names.ts'
import { RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Loaded, Note, Row } from '../../components/layout.tsx'
import { describePlace } from '../../words.ts'
import { TYPES } from './graph-drawing.tsx'

const ACTIONS = { create: '创建', update: '修改', delete: '删除', rollback: '回滚' }

const describeProperties = (properties: Record<string, unknown>) =>
  Object.entries(properties)
    .map(([key, value]) => `${key}：${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n')

/** An entity or a relation, with every version that it has had. */
export function GraphRecord({ id, onCentre, onErased }: { id: string; onCentre(): void; onErased(): void }) {
  const rollBack = useAction('POST /graph/rollback', { done: '已回滚' })
  const remove = useAction('DELETE /graph/record', { done: '已删除，可以回滚' })
  const erase = useAction('POST /graph/erase', { done: '已抹除' })
  const clock = useClock()
  return (
    <Loaded query={useApi('GET /graph/record', { id })}>
      {(record) => (
        <Stack>
          <Group gap="xs">
            <Text fw={600}>{record.name ?? record.type}</Text>
            <Badge>{record.name ? (TYPES[record.type]?.label ?? record.type) : '关系'}</Badge>
            <Note>{describePlace(record)}</Note>
          </Group>
          <Group gap="xs">
            {!record.deleted && record.name && <RowButton onClick={onCentre}>只看它周围</RowButton>}
            {!record.deleted && (
              <RowButton variant="subtle" color="red" onClick={() => remove.mutate({ id })}>
                删除
              </RowButton>
            )}
            <ConfirmButton
              verb="彻底抹除"
              onConfirm={() => {
                erase.mutate({ id })
                onErased()
              }}
            >
              它的全部历史{record.name && '和与它相连的关系'}会一起抹除，不能回滚。
            </ConfirmButton>
          </Group>
          <div className="rows">
            {record.history.map(({ version, action, state, author, time }) => {
              const canReturn = version !== record.version && action !== 'delete'
              return (
                <Row
                  key={version}
                  actions={
                    canReturn && <RowButton onClick={() => rollBack.mutate({ id, version })}>回滚到这一版</RowButton>
                  }
                >
                  <Text size="sm" fw={500}>
                    第 {version} 版，{ACTIONS[action]}
                    {state.name !== record.name && `，叫“${state.name}”`}
                  </Text>
                  <Text size="sm" className="verbatim">
                    {describeProperties(state.properties)}
                  </Text>
                  <Note size="xs">
                    {clock(time)}
                    {author > 0 && ` · ${author}`}
                  </Note>
                </Row>
              )
            })}
          </div>
        </Stack>
      )}
    </Loaded>
  )
}
