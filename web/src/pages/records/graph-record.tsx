import { Badge, Group, Stack, Text } from '@mantine/core'
import { useState } from 'react'
import { api, type Input, type Output } from '../../api/client.ts'
import { useAction, useApi, useTask } from '../../api/hooks.ts'
import { useClock } from '../../api/names.ts'
import { RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Loaded, Note, Row } from '../../components/layout.tsx'
import { RecordForm } from '../../form/record-form.tsx'
import { TYPES } from './graph-drawing.tsx'
import { Person, PlaceName } from './origin.tsx'

const ACTIONS = { create: '创建', update: '修改', delete: '删除', rollback: '回滚' }

type Stored = Output<'GET /graph/record'>

const describeProperties = (properties: Record<string, unknown>) =>
  Object.entries(properties)
    .map(([key, value]) => `${key}：${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n')

interface GraphRecordProps {
  id: string
  onChoose(id: string): void
  onCentre(): void
  onErased(): void
}

/** An entity or a relation, with every version that it has had. */
export function GraphRecord({ id, onChoose, onCentre, onErased }: GraphRecordProps) {
  const rollBack = useAction('POST /graph/rollback', { done: '已回滚' })
  const remove = useAction('DELETE /graph/record', { done: '已删除，可以回滚' })
  const erase = useTask(() => api('POST /graph/erase', { id }).then(onErased), { done: '已抹除' })
  const clock = useClock()
  const query = useApi('GET /graph/record', { id })
  const [edited, setEdited] = useState<Stored>()
  if (edited) return <Edit id={id} record={edited} onClose={() => setEdited(undefined)} />
  return (
    <Loaded query={query}>
      {(record) => (
        <Stack>
          <Group gap="xs">
            <Text fw={600}>{record.title}</Text>
            <Badge>{record.name ? (TYPES[record.type]?.label ?? record.type) : '关系'}</Badge>
            <Note>
              <PlaceName {...record} />
            </Note>
          </Group>
          <Group gap="xs">
            {!record.deleted && <RowButton onClick={() => setEdited(record)}>修改</RowButton>}
            {!record.deleted && record.name && <RowButton onClick={onCentre}>只看它周围</RowButton>}
            {!record.deleted && (
              <RowButton variant="subtle" color="red" onClick={() => remove.mutate({ id })}>
                删除
              </RowButton>
            )}
            <ConfirmButton verb="彻底抹除" onConfirm={() => erase.mutate(undefined)}>
              它的全部历史{record.name && '和与它相连的关系'}会一起抹除，不能回滚。
            </ConfirmButton>
          </Group>
          <Group gap="xs" hidden={record.relations.length === 0}>
            {record.relations.map((relation) => (
              <RowButton key={relation.id} variant="light" onClick={() => onChoose(relation.id)}>
                {relation.text}
              </RowButton>
            ))}
            {record.hasMoreRelations && <Note size="xs">只列出了 {record.relations.length} 条关系</Note>}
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
                    {author > 0 && (
                      <>
                        {' '}
                        · <Person id={author} />
                      </>
                    )}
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

const ENTITY_FIELDS = {
  name: { type: 'string', description: '名字' },
  type: {
    enum: Object.keys(TYPES),
    labels: Object.fromEntries(Object.entries(TYPES).map(([type, { label }]) => [type, label])),
    description: '类型',
  },
}

function Edit({ id, record, onClose }: { id: string; record: Stored; onClose(): void }) {
  const { name, type, version } = record
  const properties: Record<string, unknown> = JSON.parse(record.properties)
  // Anything but plain texts is edited as JSON, which keeps its types.
  const isPlain = Object.values(properties).every((value) => typeof value === 'string')
  const fields = {
    ...(name ? ENTITY_FIELDS : {}),
    properties: { type: 'object', description: '属性', additionalProperties: isPlain ? { type: 'string' } : true },
  }
  const emptied = name ? { name: '', properties: {} } : { properties: {} }
  return (
    <RecordForm
      schema={{ properties: fields, required: ['name', 'type'] }}
      initial={(name ? { name, type, properties } : { properties }) as Partial<Input<'PUT /graph/record'>>}
      save={(state) => api('PUT /graph/record', { ...emptied, ...state, id, version })}
      onClose={onClose}
    />
  )
}
