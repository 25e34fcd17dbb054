import { Button, Divider, Group, Text } from '@mantine/core'
import { useEffect, useState } from 'react'
import { recordAt, useConfig } from '../../api/config.ts'
import { queryClient, useApi, useOnce } from '../../api/hooks.ts'
import { useStatus } from '../../api/status.ts'
import { Note, Problem, Success } from '../../components/layout.tsx'
import { GroupsField } from '../../form/pickers.tsx'
import { DraftFields } from '../../form/settings-form.tsx'
import { useUnsaved } from '../../form/unsaved.ts'
import { useDraft } from '../../form/use-draft.ts'
import { OwnerCode } from '../settings/connection/owner-code.tsx'
import { Steps } from '../settings/connection/parts.tsx'
import { obstacleOf } from '../settings/connection/state.ts'
import { switchGroup } from '../settings/groups.tsx'

const OFFICIAL_GROUP_STEPS = [
  '在手机 QQ 里打开机器人的资料页，把它添加到你当群主或管理员的群。',
  '在那个群里 @ 它，发 #启用。这个群会出现在下面。',
  '请群主在机器人的资料页里打开两个开关：接收全部消息（否则它只看得到 @ 它的话）和主动发言（否则提醒不能准时发出）。要让它禁言，再把它设为管理员。',
]

export default function PeopleStep({ onSaved }: { onSaved(): void }) {
  // Commands sent in QQ change the settings while this is open, so only what is changed here is held.
  useApi('GET /config', {}, { every: 2000 })
  const entries = recordAt(useConfig().data?.values, ['groups'])
  const { listedGroups, accounts, isSimulated } = useStatus()
  const listed = listedGroups.map(String)
  const [switched, setSwitched] = useState<Record<string, boolean>>({})
  const groups = [...new Set([...listed, ...Object.keys(switched)])].filter((id) => switched[id] ?? true)
  const switches = Object.entries(switched)
    .filter(([id, isOn]) => isOn !== listed.includes(id))
    .map(([id, isOn]) => switchGroup(entries, id, isOn))
  const wasOwned = useOnce('POST /binding/code', {}, !isSimulated).data?.lacksOwner === false
  const draft = useDraft([])
  useUnsaved(switches.length > 0)
  useEffect(() => {
    if (listed.length > 0) void queryClient.invalidateQueries({ queryKey: ['GET /qq/groups'] })
  }, [listed.length])

  const real = isSimulated ? [] : accounts
  const isOfficial = real.map(({ protocol }) => protocol === 'qq_official')
  const obstacle = real.map(obstacleOf).find(Boolean)
  const choose = (ids: string[]) =>
    setSwitched({ ...switched, ...Object.fromEntries([...groups, ...ids].map((id) => [id, ids.includes(id)])) })

  return (
    <>
      <Problem>{obstacle && `机器人现在收不到消息：${obstacle}`}</Problem>
      <Success>{wasOwned && '已经有主人了。还想加一个，就用下面的办法。'}</Success>
      {!isSimulated && <OwnerCode />}
      {(isSimulated || isOfficial.includes(false)) && (
        <>
          {!isSimulated && <Note>也可以直接填 QQ 号。</Note>}
          <DraftFields draft={draft} only={['owners']} />
        </>
      )}
      <Divider />
      {isOfficial.includes(true) && (
        <>
          <Text size="sm" fw={500}>
            让机器人进群
          </Text>
          <Steps>{OFFICIAL_GROUP_STEPS}</Steps>
        </>
      )}
      <GroupsField
        name="groups"
        schema={{}}
        caption={{ label: '启用的群' }}
        value={groups}
        onChange={(ids) => choose([ids ?? []].flat().map(String))}
      />
      <DraftFields draft={draft} only={['persona', 'private_chats']} />
      <Problem>{draft.problem}</Problem>
      <Group justify="flex-end">
        <Button loading={draft.isSaving} onClick={async () => (await draft.save(switches)) && onSaved()}>
          保存
        </Button>
      </Group>
    </>
  )
}
