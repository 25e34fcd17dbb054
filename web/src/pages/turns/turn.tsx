import { Badge, Box, Button, Group, Stack, Text } from '@mantine/core'
import { ChevronDown, ChevronRight, Play } from 'lucide-react'
import { useState } from 'react'
import { useLocation } from 'wouter'
import type { Output } from '../../api/client.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { useClock } from '../../api/names.ts'
import { Loaded, Note } from '../../components/layout.tsx'
import { count, duration, percent } from '../../words.ts'
import type { Source } from './request.tsx'
import { Steps } from './steps.tsx'

type TurnRow = Output<'GET /turns'>['rows'][number]

export const TURN_OUTCOMES: Record<TurnRow['outcome'], { label: string; color: string }> = {
  running: { label: '进行中', color: 'indigo' },
  spoke: { label: '已回应', color: 'green' },
  silent: { label: '没有说话', color: 'gray' },
  failed: { label: '出错', color: 'red' },
  skipped: { label: '没有理会', color: 'orange' },
}

const COMMAND = { label: '命令', color: 'gray' }

interface TurnProps {
  row: TurnRow
  place?: string
  from: Source
  /** Whether it is unfolded until the reader says otherwise. */
  isLatest?: boolean
}

/** One turn, or one message that got none, wherever it is listed. */
export function Turn({ row, place, from, isLatest = false }: TurnProps) {
  const { time, name, user_id, said, outcome, reason, wake, answer, tokens, milliseconds } = row
  const [choice, setOpen] = useState<boolean>()
  const hasSteps = milliseconds !== null
  const isOpen = hasSteps && (choice ?? isLatest)
  const Chevron = isOpen ? ChevronDown : ChevronRight
  const { label, color } = row.is_command ? COMMAND : TURN_OUTCOMES[outcome]
  const facts = [
    useClock()(Date.parse(time)),
    place,
    milliseconds && duration(milliseconds),
    tokens && `${count(tokens)} token`,
  ]
  return (
    <Stack component="article" gap={6}>
      <Group gap="xs" justify="space-between" wrap="nowrap" align="flex-start">
        <Group gap={8} miw={0}>
          <Text size="sm" fw={600} className="verbatim">
            {user_id ? (name ? `${name}（${user_id}）` : user_id) : wake}
          </Text>
          <Badge color={color}>{label}</Badge>
          <Note size="xs">{facts.filter(Boolean).join(' · ')}</Note>
        </Group>
        {hasSteps && (
          <Button
            size="compact-xs"
            variant="subtle"
            flex="none"
            aria-expanded={isOpen}
            leftSection={<Chevron size={14} />}
            onClick={() => setOpen(!isOpen)}
          >
            经过
          </Button>
        )}
      </Group>
      {said && (
        <Text size="sm" className="verbatim">
          {said}
        </Text>
      )}
      {answer && !isOpen && (
        <Text size="sm" lineClamp={3} className="verbatim">
          ↳ {answer}
        </Text>
      )}
      <Text size="xs" c={outcome === 'failed' ? 'var(--mantine-color-error)' : 'dimmed'} className="verbatim">
        {reason}
      </Text>
      {isOpen && <Detail id={row.id} from={from} isRunning={outcome === 'running'} />}
    </Stack>
  )
}

function Detail({ id, from, isRunning }: { id: string; from: Source; isRunning: boolean }) {
  const query = useApi(`GET /${from}/detail`, { id }, { every: (last) => (isRunning || last?.isRunning ? 500 : 5000) })
  const replay = useAction('POST /playground/replay')
  const [, navigate] = useLocation()
  return (
    <Loaded query={query}>
      {(detail) => {
        if (!detail) return <Note>这一轮读过的内容被撤回或删除了，它的经过也已随之抹除。</Note>
        const { steps, tokens, canReplay } = detail
        const waited = steps.reduce(
          (sum, step) => sum + (step.type === 'reply' || step.type === 'no reply' ? step.milliseconds : 0),
          0,
        )
        const figures = {
          等模型: duration(waited),
          '输入 token': count(tokens.input),
          '输出 token': count(tokens.output),
          缓存命中: percent(tokens.cached, tokens.input),
        }
        return (
          <>
            <Group gap="xs" align="flex-end">
              {Object.entries(figures).map(([label, value]) => (
                <Box key={label} mr="sm">
                  <Note size="xs">{label}</Note>
                  <Text size="sm">{value}</Text>
                </Box>
              ))}
              {canReplay && from === 'turns' && (
                <Button
                  size="xs"
                  variant="default"
                  ml="auto"
                  leftSection={<Play size={14} />}
                  loading={replay.isPending}
                  onClick={() => replay.mutate({ id }, { onSuccess: () => navigate('/playground') })}
                >
                  在演练场重放
                </Button>
              )}
            </Group>
            <Steps steps={steps} turn={{ id, from }} />
          </>
        )
      }}
    </Loaded>
  )
}
