import { Badge, Button, Group, Text } from '@mantine/core'
import { Link } from 'wouter'
import { listAt, useConfig } from '../../api/config.ts'
import { useApi, useOnce } from '../../api/hooks.ts'
import { useStatus } from '../../api/status.ts'
import { RowButton } from '../../components/buttons.tsx'
import { Note, Row, Section, Waiting } from '../../components/layout.tsx'
import { obstacleOf } from '../settings/connection/state.ts'

/** Says what works, not what is filled in: the model is asked once more, as it was saved. */
export function Summary({ onRevisit }: { onRevisit(step: number): void }) {
  const { isSimulated, accounts, listedGroups } = useStatus()
  const [model] = listAt<string>(useConfig().data?.values, ['models', 'chat'])
  const trial = useOnce('POST /checks/model', { edits: [], model: model ?? '' }, model !== undefined)
  const owners = useApi('POST /binding/code/poll', { code: '' }, { every: 2000 })
  if (trial.isLoading || owners.isLoading) {
    return (
      <Section title="正在检查" description="让模型真的调用一次工具。">
        <Waiting />
      </Section>
    )
  }

  const points = [
    {
      step: 0,
      label: 'QQ 能收发消息',
      problem: isSimulated ? '还没有连接 QQ' : accounts.map(obstacleOf).find(Boolean),
    },
    { step: 1, label: '模型能调用工具', problem: model ? trial.error?.message : '还没有添加模型' },
    { step: 2, label: '有主人', problem: owners.data?.lacksOwner !== false && '还没有人绑定成主人' },
    { step: 2, label: '启用了群', problem: listedGroups.length === 0 && '机器人不会在任何群里说话' },
  ]
  const isReady = points.every(({ problem }) => !problem)
  return (
    <Section
      title={isReady ? '配置好了' : '还差几步'}
      description={isReady ? '去群里 @ 机器人说句话吧。发 #帮助 可以看到所有命令。' : '没做完也可以先去演练场试试。'}
    >
      <div className="rows">
        {points.map(({ step, label, problem }) => (
          <Row
            key={label}
            actions={
              problem ? (
                <RowButton onClick={() => onRevisit(step)}>去设置</RowButton>
              ) : (
                <Badge color="green">完成</Badge>
              )
            }
          >
            <Text size="sm">{label}</Text>
            {problem && <Note className="verbatim">{problem}</Note>}
          </Row>
        ))}
      </div>
      <Group gap="xs">
        <Button component={Link} href="/playground">
          去演练场
        </Button>
        <Button component={Link} href="/overview" variant="default">
          看概览
        </Button>
      </Group>
    </Section>
  )
}
