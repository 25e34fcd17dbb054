import { Badge, Button, Card, Group, Text } from '@mantine/core'
import { Cable } from 'lucide-react'
import { useState } from 'react'
import { listAt, useConfig, useSave } from '../../api/config.ts'
import { useStatus } from '../../api/status.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Empty, Name, Note, Page, Row, Section } from '../../components/layout.tsx'
import { SettingsForm } from '../../form/settings-form.tsx'
import { ConnectionForm, NewConnection } from './connection/form.tsx'
import { OwnerCode } from './connection/owner-code.tsx'
import { type Place, PROTOCOL_KEYS, PROTOCOLS } from './connection/protocols.ts'
import { obstacleOf } from './connection/state.ts'

function addressesOf({ app_id, url, ws_url, http_url, listen }: Record<string, unknown>): string {
  return [app_id && `AppID ${app_id}`, url, ws_url, http_url, listen && `监听 ${listen}`].filter(Boolean).join('，')
}

export default function Connections() {
  const values = useConfig().data?.values
  const connections = PROTOCOL_KEYS.flatMap((protocol) =>
    listAt(values, [protocol]).map((entry, index) => ({ protocol, index, addresses: addressesOf(entry) })),
  )
  const [editing, setEditing] = useState<Place | 'new'>()
  const [showsCode, setShowsCode] = useState(false)
  const close = () => setEditing(undefined)
  return (
    <Page
      title="QQ 连接"
      description="每个账号一条。官方机器人、Milky 和 OneBot 可以同时用。"
      actions={<AddButton onClick={() => setEditing('new')}>添加连接</AddButton>}
    >
      <Card className="rows">
        {connections.length === 0 && (
          <Empty icon={Cable} title="还没有连接">
            现在运行在内置的模拟器上，不会碰到真实的 QQ。
          </Empty>
        )}
        {connections.map((each) => (
          <ConnectionRow key={`${each.protocol} ${each.index}`} {...each} onEdit={() => setEditing(each)} />
        ))}
      </Card>
      {connections.length > 0 && (
        <Section title="绑定主人" description="官方机器人不知道 QQ 号，主人要用绑定码来认。别的连接也能用。">
          {showsCode ? (
            <OwnerCode />
          ) : (
            <Group>
              <Button variant="default" onClick={() => setShowsCode(true)}>
                显示绑定码
              </Button>
            </Group>
          )}
        </Section>
      )}
      <Section title="发消息的节奏" description="发得太快，QQ 可能限制这个账号。">
        <SettingsForm path={['sending']} />
      </Section>
      <Dialog opened={editing !== undefined} onClose={close} title="QQ 连接" size="56rem">
        {editing === 'new' ? (
          <NewConnection onSaved={close} />
        ) : (
          editing && <ConnectionForm {...editing} onSaved={close} />
        )}
      </Dialog>
    </Page>
  )
}

function ConnectionRow({ protocol, index, addresses, onEdit }: Place & { addresses: string; onEdit(): void }) {
  const { accounts, isSimulated } = useStatus()
  const account = isSimulated ? undefined : accounts.filter((each) => each.protocol === protocol)[index]
  const remove = useSave('已删除')
  const identity =
    protocol !== 'qq_official' && account?.selfId && `${account.implementation ?? ''} QQ ${account.selfId}`
  const actions = (
    <>
      <Badge color={account?.online ? 'green' : 'red'}>{account?.online ? '在线' : '离线'}</Badge>
      <RowButton onClick={onEdit}>编辑</RowButton>
      <ConfirmButton verb="删除" onConfirm={() => remove.mutate([{ path: [protocol, index], value: undefined }])}>
        百宝会断开 {addresses}。这个账号的数据仍然保留。
      </ConfirmButton>
    </>
  )
  return (
    <Row actions={actions}>
      <Text size="sm" fw={500}>
        {PROTOCOLS[protocol].label}
      </Text>
      <Name>{addresses}</Name>
      <Note className="verbatim">{(account && obstacleOf(account)) || identity || ''}</Note>
    </Row>
  )
}
