import { Box, Button, Card, Divider, Group, SegmentedControl, Select, Text, Title } from '@mantine/core'
import { Footprints, Play, RotateCcw } from 'lucide-react'
import { useState } from 'react'
import type { Output } from '../../api/client.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { useGroups } from '../../api/names.ts'
import { Empty, Loaded, Page } from '../../components/layout.tsx'
import { PROTOCOL_KEYS, PROTOCOLS } from '../settings/connection/protocols.ts'
import { Turn } from '../turns/turn.tsx'
import { CAST, GROUP } from './cast.ts'
import classes from './chat.module.css'
import { Composer } from './composer.tsx'
import { Lines } from './lines.tsx'

/** A replay brings its own speaker and chat, so the page starts over with each. */
export default function Playground() {
  const replayed = useApi('GET /playground', GROUP, { every: 2000 }).data?.replayed
  return <Stage key={replayed?.turnId} replayed={replayed} />
}

function Stage({ replayed }: Pick<Output<'GET /playground'>, 'replayed'>) {
  const [userId, setUserId] = useState<number>(replayed?.userId ?? CAST[0].userId)
  const [type, setType] = useState<string>(replayed?.chat.type ?? 'group')
  const replay = useAction('POST /playground/replay')
  const guest =
    replayed && !CAST.some((each) => each.userId === replayed.userId)
      ? [{ userId: replayed.userId, label: replayed.name.slice(0, 6) }]
      : []
  const chat = type === 'group' ? GROUP : { type: 'private' as const, id: userId }
  const scene = useApi('GET /playground', chat, { every: 500, smooth: true })
  const restart = useAction('POST /playground/restart')
  const { configured } = useGroups()
  const { likeGroup, protocol } = scene.data ?? {}
  const actions = (
    <>
      {replayed && (
        <Button
          variant="light"
          leftSection={<Play size={16} />}
          loading={replay.isPending}
          onClick={() => replay.mutate({ id: replayed.turnId })}
        >
          再放一次
        </Button>
      )}
      <Select
        w={160}
        aria-label="模拟哪种连接"
        allowDeselect={false}
        data={PROTOCOL_KEYS.map((value) => ({ value, label: PROTOCOLS[value].label }))}
        value={protocol ?? null}
        onChange={(key) => restart.mutate({ protocol: key ?? undefined, likeGroup })}
      />
      {configured.length > 0 && (
        <Select
          aria-label="套用哪个群的设置"
          placeholder="套用某个群的设置"
          data={configured}
          value={likeGroup ? String(likeGroup) : null}
          onChange={(id) => restart.mutate({ protocol, likeGroup: id ? Number(id) : undefined })}
        />
      )}
      <Button
        variant="default"
        leftSection={<RotateCcw size={16} />}
        loading={restart.isPending}
        onClick={() => restart.mutate({ protocol, likeGroup })}
      >
        重新开始
      </Button>
    </>
  )

  return (
    <Page
      title="演练场"
      description={
        replayed
          ? `正在重放 ${replayed.name} 的一轮，不带记忆和图片。可以改了角色或模型再放。`
          : '模拟的 QQ，真实的模型、工具和权限。碰不到你的账号、数据和配置。'
      }
      actions={actions}
    >
      <Loaded query={scene}>
        {(data) => (
          <div className={classes.layout}>
            <Card padding={0} className={classes.pane}>
              <Group justify="space-between" px="md" py="xs">
                <Text fw={600}>{data.title}</Text>
                <SegmentedControl
                  size="xs"
                  aria-label="会话"
                  data={[
                    { value: 'group', label: '群聊' },
                    { value: 'private', label: '私聊' },
                  ]}
                  value={type}
                  onChange={setType}
                />
              </Group>
              <Divider />
              <Lines {...data} />
              <Divider />
              <Composer cast={[...CAST, ...guest]} chat={chat} userId={userId} onChooseSpeaker={setUserId} />
            </Card>
            <Card padding={0} className={classes.pane}>
              <Title order={2} px="md" py="sm">
                每一轮的经过
              </Title>
              <Divider />
              <Box component="section" aria-label="每一轮的经过" p="md" tabIndex={0} style={{ overflowY: 'auto' }}>
                {data.turns.length === 0 && (
                  <Empty icon={Footprints} title="模型还没有出场">
                    它每回答一次，这里就记下它为什么醒来、用了哪些工具、花了多少 token。# 命令不经过模型。
                  </Empty>
                )}
                <div className="rows">
                  {data.turns.map((row, index) => (
                    <Turn key={row.id} row={row} from="playground" isLatest={index === 0} />
                  ))}
                </div>
              </Box>
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  )
}
