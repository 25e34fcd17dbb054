import { Badge, Group, Stack, Text } from '@mantine/core'
import { KeyRound } from 'lucide-react'
import { useState } from 'react'
import { listAt, randomToken, useConfig, useSave } from '../../api/config.ts'
import { useGroups } from '../../api/names.ts'
import { useStatus } from '../../api/status.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Empty, Note, Page, Row, Section, Success } from '../../components/layout.tsx'
import { Copyable } from '../../components/output.tsx'
import { GroupsField, limiting } from '../../form/pickers.tsx'
import { DraftFields, SaveBar } from '../../form/settings-form.tsx'
import { useDraft } from '../../form/use-draft.ts'
import { ROLES } from '../../words.ts'

interface Token {
  name: string
  role?: keyof typeof ROLES
  read_only?: boolean
  tools?: string
  groups?: number[]
}

const INPUTS = { groups: limiting(GroupsField, '不限群') }

const ADDRESS = new URL('mcp', location.href).href

const clientConfig = (server: object) => JSON.stringify({ mcpServers: { baibao: server } }, null, 2)

export default function Endpoint() {
  const tokens = listAt<Token>(useConfig().data?.values, ['mcp_tokens'])
  const [editing, setEditing] = useState<number>()
  const { labelOf } = useGroups()
  const revoke = useSave('已吊销')
  const close = () => setEditing(undefined)
  return (
    <Page
      title="MCP 接入"
      description="让桌面助手、编辑器等 MCP 客户端使用百宝的工具。"
      actions={<AddButton onClick={() => setEditing(tokens.length)}>新建令牌</AddButton>}
    >
      <Section title="通过网络" description={`地址是 ${ADDRESS}，每个客户端用自己的令牌。`}>
        {tokens.length === 0 && (
          <Empty icon={KeyRound} title="还没有令牌">
            没有令牌，谁也连不上。
          </Empty>
        )}
        <div className="rows" hidden={tokens.length === 0}>
          {tokens.map(({ name, role = 'member', read_only = true, tools = 'compact', groups }, index) => {
            const actions = (
              <>
                <RowButton onClick={() => setEditing(index)}>编辑</RowButton>
                <ConfirmButton
                  verb="吊销"
                  onConfirm={() => revoke.mutate([{ path: ['mcp_tokens', index], value: undefined }])}
                >
                  用着 {name} 的客户端会立刻连不上。
                </ConfirmButton>
              </>
            )
            return (
              // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat
              <Row key={index} actions={actions}>
                <Group gap="xs">
                  <Text size="sm" fw={500}>
                    {name}
                  </Text>
                  <Badge color={read_only ? 'gray' : 'orange'}>{read_only ? '只读' : '可写'}</Badge>
                </Group>
                <Note>
                  权限同“{ROLES[role]}”，工具集 {tools}
                  {groups ? `，只限 ${groups.map(labelOf).join('、') || '（一个群也没有）'}` : '，不限群'}
                </Note>
              </Row>
            )
          })}
        </div>
      </Section>
      <Section title="在同一台机器上" description="不需要令牌，客户端有主人的权限。在参数里加 --read-only 就只能读。">
        <Copyable label="客户端的配置">{clientConfig(useStatus().stdio)}</Copyable>
      </Section>
      <Dialog opened={editing !== undefined} onClose={close} title="MCP 令牌">
        {editing !== undefined && <TokenForm index={editing} isNew={editing === tokens.length} onDone={close} />}
      </Dialog>
    </Page>
  )
}

function TokenForm({ index, isNew, onDone }: { index: number; isNew: boolean; onDone(): void }) {
  const [token] = useState(isNew ? randomToken() : undefined)
  const [isIssued, setIssued] = useState(false)
  const draft = useDraft(['mcp_tokens', index], token && { token })
  return isIssued ? (
    <Stack>
      <Success>令牌只显示这一次，请现在就复制。</Success>
      <Copyable label="客户端的配置">
        {clientConfig({ type: 'http', url: ADDRESS, headers: { Authorization: `Bearer ${token}` } })}
      </Copyable>
    </Stack>
  ) : (
    <Stack>
      <DraftFields draft={draft} omit={['token']} inputs={INPUTS} />
      <SaveBar draft={draft} onSaved={token ? () => setIssued(true) : onDone} />
    </Stack>
  )
}
