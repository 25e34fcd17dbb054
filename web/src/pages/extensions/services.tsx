import { Badge, Button, Card } from '@mantine/core'
import { Plug } from 'lucide-react'
import { useState } from 'react'
import type { Output } from '../../api/client.ts'
import { listAt, useConfig, useSave, valueAt } from '../../api/config.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { useGroups } from '../../api/names.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Folded } from '../../components/folded.tsx'
import { Empty, Loaded, Page, Problem, Section } from '../../components/layout.tsx'
import { Verbatim } from '../../components/output.tsx'
import { ROLES } from '../../words.ts'
import { ToolList } from '../tools/tool-list.tsx'
import { ImportForm, ServiceForm } from './service-forms.tsx'

const STATES = {
  connected: ['已连接', 'green'],
  connecting: ['连接中', 'yellow'],
  failed: ['连不上', 'red'],
  disconnected: ['已断开', 'gray'],
}

export default function Services() {
  const services = useApi('GET /services', {}, { every: 1000 })
  const [dialog, setDialog] = useState<'import' | { name?: string }>()
  const close = () => setDialog(undefined)
  const actions = (
    <>
      <Button variant="default" onClick={() => setDialog('import')}>
        导入 JSON
      </Button>
      <AddButton onClick={() => setDialog({})}>添加服务</AddButton>
    </>
  )
  return (
    <Page title="MCP 服务" description="把别的 MCP 服务的工具交给机器人，权限和内置工具一样管。" actions={actions}>
      <Loaded query={services}>
        {(data) =>
          data.length > 0 ? (
            data.map((service) => (
              <Service key={service.name} {...service} onEdit={() => setDialog({ name: service.name })} />
            ))
          ) : (
            <Card>
              <Empty icon={Plug} title="还没有 MCP 服务">
                可以是本机的程序，也可以是网络地址。
              </Empty>
            </Card>
          )
        }
      </Loaded>
      <Dialog
        opened={dialog !== undefined}
        onClose={close}
        size="xl"
        title={dialog === 'import' ? '导入 MCP 服务' : (dialog?.name ?? '添加 MCP 服务')}
      >
        {dialog === 'import' ? <ImportForm /> : dialog && <ServiceForm existing={dialog.name} onSaved={close} />}
      </Dialog>
    </Page>
  )
}

function Service({
  name,
  state,
  problem,
  stderr,
  tools,
  skipped,
  onEdit,
}: Output<'GET /services'>[number] & { onEdit(): void }) {
  const settings = valueAt(useConfig().data?.values, ['mcp', name])
  const groups = listAt<number>(settings, ['groups']).map(useGroups().labelOf)
  const role = ROLES[valueAt(settings, ['role']) as keyof typeof ROLES] ?? ROLES.owner
  const reconnect = useAction('POST /services/reconnect')
  const disconnect = useAction('POST /services/disconnect')
  const remove = useSave('已删除')
  const [label, color] = STATES[state]
  const actions = (
    <>
      <RowButton loading={reconnect.isPending} onClick={() => reconnect.mutate({ name })}>
        {state === 'disconnected' ? '连接' : '重连'}
      </RowButton>
      {state !== 'disconnected' && <RowButton onClick={() => disconnect.mutate({ name })}>断开</RowButton>}
      <RowButton onClick={onEdit}>编辑</RowButton>
      <ConfirmButton verb="删除" onConfirm={() => remove.mutate([{ path: ['mcp', name], value: undefined }])}>
        {name} 会被断开，它的设置和凭据会被删掉。
      </ConfirmButton>
    </>
  )
  return (
    <Section
      title={name}
      description={
        <>
          <Badge component="span" color={color} mr="xs">
            {label}
          </Badge>
          {groups.length > 0 ? `可用于 ${groups.join('、')}，身份要求：${role}` : '还没有分配给任何群，群聊里用不了'}
        </>
      }
      actions={actions}
    >
      <Problem>{[problem, ...skipped.map((each) => `略过了 ${each}`)].filter(Boolean).join('\n')}</Problem>
      {tools.length > 0 && (
        <Folded label={`${tools.length} 个工具`}>
          <OfferedTools names={tools.map((tool) => tool.name)} />
        </Folded>
      )}
      {stderr.length > 0 && (
        <Folded label={`stderr（${stderr.length} 行）`}>
          <Verbatim>{stderr.join('\n')}</Verbatim>
        </Folded>
      )}
    </Section>
  )
}

function OfferedTools({ names }: { names: string[] }) {
  return (
    <Loaded query={useApi('GET /tools/categories', {})}>
      {(categories) => (
        <ToolList tools={categories.flatMap(({ tools }) => tools).filter(({ name }) => names.includes(name))} />
      )}
    </Loaded>
  )
}
