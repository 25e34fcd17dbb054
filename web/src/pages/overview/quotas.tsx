import { Group, Progress, SimpleGrid, Text } from '@mantine/core'
import { useApi } from '../../api/hooks.ts'
import { useGroups } from '../../api/names.ts'
import { Note, Section } from '../../components/layout.tsx'
import { count } from '../../words.ts'

export function Quotas() {
  const groups = useApi('GET /overview/quotas', {}, { every: 30_000 }).data ?? []
  const { labelOf } = useGroups()
  if (groups.length === 0) return null
  return (
    <Section title="各群今天的额度" description="按 token 计，命中缓存的只算十分之一。在“权限”页调整。">
      <SimpleGrid cols={{ base: 1, md: 2 }} verticalSpacing="xs">
        {groups.map(({ id, used, limit, isSpent }) => (
          <div key={id}>
            <Group justify="space-between" wrap="nowrap">
              <Text size="sm" truncate>
                {labelOf(id)}
              </Text>
              <Note flex="none">
                {isSpent && '已用完，'}
                {count(used)} / {limit > 0 ? count(limit) : '不限'}
              </Note>
            </Group>
            <Progress
              size="sm"
              color={isSpent ? 'red' : undefined}
              aria-label={`${labelOf(id)}的额度`}
              value={limit > 0 ? Math.min(100, (100 * used) / limit) : 0}
            />
          </div>
        ))}
      </SimpleGrid>
    </Section>
  )
}
