import { Box, Button, Card, Divider, Group, SegmentedControl, Select, Text, Title } from '@mantine/core'
import { RotateCcw } from 'lucide-react'
import { useState } from 'react'
import { useAction, useApi } from '../../api/hooks.ts'
import { useGroups } from '../../api/names.ts'
import { Loaded, Page } from '../../components/layout.tsx'
import { PROTOCOL_KEYS, PROTOCOLS } from '../settings/connection/protocols.ts'
import { CAST, GROUP } from './cast.ts'
import classes from './chat.module.css'
import { Composer } from './composer.tsx'
import { Lines } from './lines.tsx'
import { Traces } from './traces.tsx'

export default function Playground() {
  const [userId, setUserId] = useState<number>(CAST[0].userId)
  const [type, setType] = useState('group')
  const chat = type === 'group' ? GROUP : { type: 'private' as const, id: userId }
  const scene = useApi('GET /playground', chat, { every: 500, smooth: true })
  const restart = useAction('POST /playground/restart')
  const { configured } = useGroups()
  const { likeGroup, protocol } = scene.data ?? {}
  const actions = (
    <>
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
      description="模拟的 QQ，真实的模型、工具和权限。碰不到你的账号、数据和配置。"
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
              <Composer chat={chat} userId={userId} onChooseSpeaker={setUserId} />
            </Card>
            <Card padding={0} className={classes.pane}>
              <Title order={2} px="md" py="sm">
                每一轮的经过
              </Title>
              <Divider />
              <Box component="section" aria-label="每一轮的经过" p="md" tabIndex={0} style={{ overflowY: 'auto' }}>
                <Traces traces={data.traces} />
              </Box>
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  )
}
