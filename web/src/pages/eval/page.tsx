import { Autocomplete, Badge, Button, Group, Progress, Stack, Switch, Text } from '@mantine/core'
import { useState } from 'react'
import type { Output } from '../../api/client.ts'
import { listAt, useConfig } from '../../api/config.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { RowButton } from '../../components/buttons.tsx'
import { Folded } from '../../components/folded.tsx'
import { Loaded, Note, Page, Problem, Section } from '../../components/layout.tsx'
import { Verbatim } from '../../components/output.tsx'
import { count, duration, percent } from '../../words.ts'

type Evaluation = NonNullable<Output<'GET /eval'>>

export default function Eval() {
  const chatModels = listAt<string>(useConfig().data?.values, ['models', 'chat'])
  const [model, setModel] = useState('')
  const latest = useApi('GET /eval', {}, { every: (data) => (data?.isRunning ? 1000 : 10_000) })
  const start = useAction('POST /eval', { quiet: true })
  return (
    <Page title="模型评测" description="让模型在模拟的 QQ 群里做一套题，看它办不办得成事。">
      <Section
        title="开始一次评测"
        description="不碰真的 QQ，但每道题都真的请求模型，会花 token。离开这一页，评测也会继续。"
      >
        <Group gap="xs" align="flex-end">
          <Autocomplete
            flex="1 1 14rem"
            label="模型"
            placeholder={chatModels[0] ?? '服务商名/模型名'}
            data={[...new Set(chatModels)]}
            value={model}
            onChange={setModel}
          />
          <Button
            disabled={latest.data?.isRunning}
            loading={start.isPending}
            onClick={() => start.mutate({ model: model.trim() || undefined })}
          >
            开始评测
          </Button>
        </Group>
        <Problem>{start.error?.message}</Problem>
      </Section>
      <Loaded query={latest}>{(evaluation) => evaluation && <Report {...evaluation} />}</Loaded>
    </Page>
  )
}

function Report({ model, isRunning, jobCount, results, summary, error }: Evaluation) {
  const cancel = useAction('POST /eval/cancel')
  const [showsAll, setShowsAll] = useState(false)
  const { passed, total, kinds, cost, verdict } = summary
  const stop = isRunning && (
    <RowButton loading={cancel.isPending} onClick={() => cancel.mutate({})}>
      停止
    </RowButton>
  )
  return (
    <Section title={model} actions={stop}>
      <Progress aria-label="进度" value={(100 * total) / jobCount} animated={isRunning} />
      <Text size="sm" role="status">
        做了 {total} / {jobCount} 题，通过 {passed} 题（{percent(passed, total)}）。{!isRunning && verdict}
      </Text>
      <Problem>{error}</Problem>
      {total > 0 && (
        <>
          <Group gap="xs">
            {kinds.map((kind) => (
              <Badge key={kind.label} color={kind.passed === kind.total ? 'green' : 'orange'}>
                {kind.label} {kind.passed} / {kind.total}
              </Badge>
            ))}
          </Group>
          <Note>
            平均每题请求 {cost.requests.toFixed(1)} 次，输入 {count(Math.round(cost.input))} token，输出{' '}
            {count(Math.round(cost.output))} token，用时 {duration(cost.milliseconds)}
          </Note>
          <Switch label="通过的题也显示" checked={showsAll} onChange={() => setShowsAll(!showsAll)} />
          <div className="rows">
            {results.map((result) => (showsAll || !result.passed) && <Result key={result.name} {...result} />)}
          </div>
        </>
      )}
    </Section>
  )
}

function Result({ say, passed, faults, transcript }: Evaluation['results'][number]) {
  return (
    <Stack gap={4}>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <Badge flex="none" color={passed ? 'green' : 'red'}>
          {passed ? '通过' : '没通过'}
        </Badge>
        <Text size="sm" className="verbatim">
          {say}
        </Text>
      </Group>
      <Note className="verbatim">{faults.join('\n')}</Note>
      {transcript.length > 0 && (
        <Folded label="经过">
          <Verbatim>{transcript.join('\n')}</Verbatim>
        </Folded>
      )}
    </Stack>
  )
}
