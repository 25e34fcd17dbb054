import { Badge, Card, Group, Switch, Text } from '@mantine/core'
import { Users } from 'lucide-react'
import { useState } from 'react'
import { useFilters } from '../../api/address.ts'
import { type Edit, recordAt, useConfig, useSave } from '../../api/config.ts'
import { useApi } from '../../api/hooks.ts'
import { useGroups } from '../../api/names.ts'
import { useStatus } from '../../api/status.ts'
import { RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Empty, Page, Row } from '../../components/layout.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { isQQNumber } from '../../form/finders.tsx'
import { SettingsForm } from '../../form/settings-form.tsx'

/** Switching a group off keeps its settings. */
export function switchGroup(entries: Record<string, unknown>, id: string, isOn: boolean): Edit {
  return id in entries
    ? { path: ['groups', id, 'enabled'], value: isOn ? undefined : false }
    : { path: ['groups', id], value: {} }
}

export default function Groups() {
  const entries = recordAt(useConfig().data?.values, ['groups'])
  const { listedGroups } = useStatus()
  const { all, labelOf } = useGroups()
  const personas = useApi('GET /personas', {}).data ?? []
  const [{ query }, narrow] = useFilters('query')
  const [editing, setEditing] = useState<string>()
  const save = useSave()
  const close = () => setEditing(undefined)
  const number = query.normalize('NFKC')
  const unknown = isQQNumber(number) && !all.some(({ value }) => value === number) ? [number] : []
  const shown = [...all.map(({ value }) => value), ...unknown].filter(
    (id) => labelOf(id).toLowerCase().includes(query.toLowerCase()) || id.includes(number),
  )

  return (
    <Page title="群" description="机器人只在启用的群里听和答。">
      <SearchBox hint="按群名找，或输入群号来添加" value={query} onSearch={(words) => narrow({ query: words })} />
      <Card className="rows">
        {shown.length === 0 && (
          <Empty icon={Users} title={query ? '没有这样的群' : '还没有群'}>
            连上 QQ 后，机器人所在的群会列在这里。也可以直接输入群号。
          </Empty>
        )}
        {shown.map((id) => {
          const label = labelOf(id)
          const isOn = listedGroups.includes(Number(id))
          const { persona } = recordAt(entries, [id])
          const actions = (
            <>
              {id in entries && <RowButton onClick={() => setEditing(id)}>设置</RowButton>}
              {id in entries && (
                <ConfirmButton verb="移除" onConfirm={() => save.mutate([{ path: ['groups', id], value: undefined }])}>
                  {label} 的设置和权限规则会被删掉。机器人不会退群。
                </ConfirmButton>
              )}
              <Switch
                aria-label={`启用 ${label}`}
                checked={isOn}
                onChange={() => save.mutate([switchGroup(entries, id, !isOn)])}
              />
            </>
          )
          return (
            <Row key={id} actions={actions}>
              <Group gap="xs">
                <Text size="sm" fw={500}>
                  {label}
                </Text>
                {persona !== undefined && (
                  <Badge>角色：{personas.find((each) => each.id === persona)?.name ?? String(persona)}</Badge>
                )}
              </Group>
            </Row>
          )
        })}
      </Card>
      <Dialog isSide opened={editing !== undefined} onClose={close} title={editing && labelOf(editing)}>
        {editing && <SettingsForm path={['groups', editing]} omit={['enabled', 'tools', 'grants']} onSaved={close} />}
      </Dialog>
    </Page>
  )
}
