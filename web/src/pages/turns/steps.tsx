import { Badge, Group, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Output } from '../../api/client.ts'
import { usePlaces } from '../../api/names.ts'
import { Folded } from '../../components/folded.tsx'
import { Name, Note } from '../../components/layout.tsx'
import { OutcomeBadge, Verbatim } from '../../components/output.tsx'
import { count, duration } from '../../words.ts'
import { Request, type TurnAddress } from './request.tsx'
import classes from './steps.module.css'

type Step = NonNullable<Output<'GET /turns/detail'>>['steps'][number]

export function Steps({ steps, turn }: { steps: Step[]; turn: TurnAddress }) {
  return (
    <ol className={classes.steps}>
      {steps.map((step, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: steps are only ever added at the end
        <li key={index}>
          <Note size="xs" className={classes.time}>
            {(step.at / 1000).toFixed(1)} 秒
          </Note>
          <Stack gap={4} miw={0}>
            {describe(step, turn)}
          </Stack>
        </li>
      ))}
    </ol>
  )
}

function Said({ title, note, children }: { title: string; note?: string; children?: string }) {
  return (
    <>
      <Group gap="0 8px">
        <Text size="sm" fw={500}>
          {title}
        </Text>
        <Note size="xs" className="verbatim">
          {note}
        </Note>
      </Group>
      {children && (
        <Text size="sm" className="verbatim">
          {children}
        </Text>
      )}
    </>
  )
}

function describe(step: Step, turn: TurnAddress): ReactNode {
  switch (step.type) {
    case 'request':
      return (
        <>
          <Said
            title={`第 ${step.index + 1} 次请求`}
            note={step.index === 0 && step.offered.length > 0 ? `预先找到：${step.offered.join('、')}` : ''}
          />
          <Folded label="发给模型的全部内容">
            <Request {...turn} index={step.index} />
          </Folded>
        </>
      )
    case 'reply':
      return (
        <>
          <Said
            title="模型回复"
            note={`${step.model} · ${duration(step.milliseconds)} · ${count(step.tokens.input)} + ${count(step.tokens.output)} token`}
          >
            {step.wroteCall ? '（它把工具调用写成了文字，所以没有执行，也没有发出）' : step.text}
          </Said>
          {step.reasoning && (
            <Folded label="思考过程">
              <Verbatim>{step.reasoning}</Verbatim>
            </Folded>
          )}
        </>
      )
    case 'no reply':
      return <Said title="没有得到回复" note={duration(step.milliseconds)} />
    case 'call':
      return <Call {...step} />
    case 'question':
      return <Said title="请对方确认" />
    case 'answer':
      return <Said title={step.isConfirmed ? '对方确认了' : '对方取消了，或没有及时回答'} />
    case 'spoke':
      return <Sent {...step} />
    case 'unsent':
      return <Said title="没能发到 QQ">{step.cause}</Said>
  }
}

function Sent({ chat, text }: Extract<Step, { type: 'spoke' }>) {
  const place = { group_id: chat?.type === 'group' ? chat.id : 0, user_id: chat?.type === 'private' ? chat.id : 0 }
  const labelOf = usePlaces([place])
  return (
    <Said title="发到 QQ" note={chat && labelOf(place)}>
      {text}
    </Said>
  )
}

function Call({ name, arguments: args, outcome, result, milliseconds, isInScript }: Extract<Step, { type: 'call' }>) {
  return (
    <>
      <Group gap="0 8px">
        <Name>{name}</Name>
        {outcome === 'running' || outcome === 'not run' ? (
          <Badge color="gray">{outcome === 'running' ? '进行中' : '没有执行'}</Badge>
        ) : (
          <OutcomeBadge outcome={outcome} />
        )}
        <Note size="xs">
          {[isInScript && '在脚本或自定义工具里', milliseconds && duration(milliseconds)].filter(Boolean).join(' · ')}
        </Note>
      </Group>
      <Verbatim height={160}>{result ? `${args}\n→ ${result}` : args}</Verbatim>
    </>
  )
}
