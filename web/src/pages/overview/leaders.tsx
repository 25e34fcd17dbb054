import { Group, Progress, Stack, Text } from '@mantine/core'
import { useApi } from '../../api/hooks.ts'
import { useGroups, usePeople } from '../../api/names.ts'
import { Loaded, Note, Section } from '../../components/layout.tsx'
import { count } from '../../words.ts'
import { MEASURES, type Measure } from './measures.ts'

export function Leaders({ by, days, measure }: { by: 'group' | 'user'; days: number; measure: Measure }) {
  const leaders = useApi('GET /overview/leaders', { by, days, measure }, { smooth: true })
  const { labelOf } = useGroups()
  const people = usePeople(by === 'user' ? (leaders.data ?? []).map(({ id }) => id) : [])
  const { label, color } = MEASURES[measure]
  const nameOf = (id: number) =>
    by === 'group' ? (id ? labelOf(id) : '私聊和 MCP') : id ? people.labelOf(id) : '面板、命令行和 MCP'
  return (
    <Section title={`${label}，${by === 'group' ? '按群' : '按人'}`}>
      <Loaded query={leaders}>
        {(rows) => (
          <Stack gap="xs">
            {rows.length === 0 && <Note>这段时间没有。</Note>}
            {rows.map(({ id, value }) => (
              <div key={id}>
                <Group justify="space-between" wrap="nowrap">
                  <Text size="sm" truncate>
                    {nameOf(id)}
                  </Text>
                  <Note flex="none">{count(value)}</Note>
                </Group>
                <Progress
                  size="sm"
                  color={color}
                  aria-label={nameOf(id)}
                  value={(100 * value) / (rows[0]?.value ?? 1)}
                />
              </div>
            ))}
          </Stack>
        )}
      </Loaded>
    </Section>
  )
}
