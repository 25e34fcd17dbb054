import { Alert, Anchor, Button, Divider, Group, Stepper } from '@mantine/core'
import { MessagesSquare } from 'lucide-react'
import { type ComponentType, lazy, Suspense, useState } from 'react'
import { Link } from 'wouter'
import { useStatus } from '../../api/status.ts'
import { Page, Section, Waiting } from '../../components/layout.tsx'
import { mayLeave } from '../../form/unsaved.ts'
import { NewConnection } from '../settings/connection/form.tsx'
import { Summary } from './summary.tsx'

interface Step {
  label: string
  title: string
  description: string
  Form: ComponentType<{ onSaved(): void }>
}

const STEPS: Step[] = [
  {
    label: 'QQ',
    title: '连接 QQ',
    description: '拿不准就选官方机器人，以后还能再加别的。跳过的话，百宝会运行在模拟器上。',
    Form: ({ onSaved }) => <NewConnection editsFirst onSaved={onSaved} />,
  },
  {
    label: '模型',
    title: '添加模型',
    description: '选一家服务商，填入密钥。测试会让模型真的调用一次工具。',
    Form: lazy(() => import('./model-step.tsx')),
  },
  {
    label: '主人和群',
    title: '主人、群和角色',
    description: '主人可以让机器人做任何事。机器人只在选中的群里说话。',
    Form: lazy(() => import('./people-step.tsx')),
  },
  {
    label: '网页',
    title: '搜索和读取网页',
    description: '默认的方式不需要密钥，测一下能不能用就行。',
    Form: lazy(() => import('./web-step.tsx')),
  },
]

export default function Setup() {
  const [index, setIndex] = useState(0)
  const show = (other: number) => {
    setIndex(other)
    window.scrollTo(0, 0)
  }
  const step = STEPS[index]
  const { isSimulated, hasModel, hasOwner } = useStatus()
  const isDone = [!isSimulated, hasModel, hasOwner, true]
  const goTo = (other: number) => other !== index && mayLeave() && show(other)
  return (
    <Page title="配置向导" description="四步让机器人开口。每一步都可以跳过，以后再改。">
      {index === 0 && (
        <Alert role="note" icon={<MessagesSquare />}>
          想先看看它能做什么？
          <Anchor component={Link} href="/playground" c="inherit" fw={600} inherit underline="always">
            去演练场
          </Anchor>
          ，不需要 QQ 账号，也不需要模型。
        </Alert>
      )}
      <Stepper active={index} onStepClick={goTo} size="sm" wrap={false} labelPosition="bottom">
        {STEPS.map(({ label }, each) => (
          <Stepper.Step key={label} label={label} completedIcon={isDone[each] ? undefined : each + 1} />
        ))}
      </Stepper>
      {step ? (
        <Section title={step.title} description={step.description}>
          <Suspense key={index} fallback={<Waiting />}>
            <step.Form onSaved={() => show(index + 1)} />
          </Suspense>
          <Divider />
          <Group justify="space-between">
            <Button variant="subtle" color="gray" disabled={index === 0} onClick={() => goTo(index - 1)}>
              上一步
            </Button>
            <Button variant="subtle" onClick={() => goTo(index + 1)}>
              {index === STEPS.length - 1 ? '完成' : isDone[index] ? '下一步' : '跳过这一步'}
            </Button>
          </Group>
        </Section>
      ) : (
        <Summary onRevisit={show} />
      )}
    </Page>
  )
}
