import { Card, SegmentedControl, SimpleGrid, Text, UnstyledButton } from '@mantine/core'
import { ChartColumn } from 'lucide-react'
import { useState } from 'react'
import { useApi } from '../../api/hooks.ts'
import { Empty, Loaded, Note, Page, Section } from '../../components/layout.tsx'
import { count, percent } from '../../words.ts'
import { DayChart } from './day-chart.tsx'
import { Health } from './health.tsx'
import { Leaders } from './leaders.tsx'
import { MEASURES, type Measure } from './measures.ts'
import { Quotas } from './quotas.tsx'

const SPANS = [7, 30, 90].map((days) => ({ value: String(days), label: `${days} 天` }))

export default function Overview() {
  const [days, setDays] = useState(7)
  const [measure, setMeasure] = useState<Measure>('messages')
  const totals = useApi('GET /overview/days', { days }, { every: 30_000, smooth: true })
  const sum = (key: Measure | 'input' | 'cached') => totals.data?.reduce((total, day) => total + day[key], 0) ?? 0
  const today = (key: Measure) => `今天 ${count(totals.data?.at(-1)?.[key] ?? 0)}`
  const remarks: Record<Measure, string> = {
    messages: today('messages'),
    calls: today('calls'),
    failures: `占调用的 ${percent(sum('failures'), sum('calls'))}`,
    tokens: `缓存命中 ${percent(sum('cached'), sum('input'))}`,
  }

  return (
    <Page
      title="概览"
      actions={
        <SegmentedControl
          aria-label="时间范围"
          data={SPANS}
          value={String(days)}
          onChange={(span) => setDays(Number(span))}
        />
      }
    >
      <Health />
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        {(Object.keys(MEASURES) as Measure[]).map((key) => (
          <UnstyledButton key={key} aria-pressed={key === measure} onClick={() => setMeasure(key)}>
            <Card bd={key === measure ? '1px solid indigo.5' : undefined}>
              <Note>{MEASURES[key].label}</Note>
              <Text fz={28} fw={600}>
                {count(sum(key))}
              </Text>
              <Note size="xs">{remarks[key]}</Note>
            </Card>
          </UnstyledButton>
        ))}
      </SimpleGrid>
      <Quotas />
      <Section title={`${MEASURES[measure].label}，按天`}>
        <Loaded query={totals}>
          {(data) =>
            sum(measure) === 0 ? (
              <Empty icon={ChartColumn} title="这段时间没有数据">
                演练场里发生的事不算在内。
              </Empty>
            ) : (
              <DayChart days={data} measure={measure} />
            )
          }
        </Loaded>
      </Section>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Leaders by="group" days={days} measure={measure} />
        <Leaders by="user" days={days} measure={measure} />
      </SimpleGrid>
    </Page>
  )
}
