import { Button, Group, MultiSelect, Stack } from '@mantine/core'
import { useState } from 'react'
import { listAt, recordAt, useConfig, useSave } from '../../api/config.ts'
import { useApi } from '../../api/hooks.ts'
import { usePeople, useToolOptions } from '../../api/names.ts'
import { Note, Problem } from '../../components/layout.tsx'
import { isQQNumber, PersonInput } from '../../form/finders.tsx'
import { useUnpicked } from '../../form/use-typed-list.ts'

/** Tools that one person may use in a group, whatever their role. */
export function Grants({ group }: { group: string }) {
  const path = ['groups', group, 'grants']
  const grants = recordAt(useConfig().data?.values, path)
  const { labelOf } = usePeople(Object.keys(grants))
  const [user, setUser] = useState('')
  const add = useSave()
  return (
    <Stack>
      <Note>让某个人在本群使用超出他身份的工具。停用和锁定的工具不能这样准许。</Note>
      {Object.keys(grants).map((id) => (
        <Grant key={id} group={group} user={id} who={labelOf(id)} saved={listAt<string>(grants, [id])} />
      ))}
      <Group gap="xs">
        <PersonInput aria-label="准许谁" group={group} value={user} onChange={setUser} />
        <Button
          variant="default"
          disabled={!isQQNumber(user) || user in grants}
          onClick={() => add.mutate([{ path: [...path, user], value: [] }], { onSuccess: () => setUser('') })}
        >
          添加这个人
        </Button>
      </Group>
    </Stack>
  )
}

function Grant({ group, user, who, saved }: { group: string; user: string; who: string; saved: string[] }) {
  const save = useSave()
  // A grant takes effect at once, so half a name must not count as one.
  const unpicked = useUnpicked()
  const grant = (names: string[] | undefined) => {
    unpicked.setWords('')
    save.mutate([{ path: ['groups', group, 'grants', user], value: names }])
  }
  const tools = useApi('GET /permissions/person', { group: Number(group), user: Number(user) }).data?.tools ?? []
  const idle = saved.flatMap((key) => {
    const named = tools.filter(({ keys }) => keys.includes(key))
    return named[0] && !named.some(({ isAllowed }) => isAllowed) ? `${key} 仍然用不了：${named[0].why}` : []
  })
  return (
    <Stack gap="xs">
      <Group align="flex-end" gap="xs" wrap="nowrap">
        <MultiSelect
          flex={1}
          miw={0}
          searchable
          selectFirstOptionOnChange
          limit={60}
          label={`${who}可以用`}
          placeholder="搜索工具或类别"
          data={useToolOptions()}
          // A second pick builds on the first, even while that is still being saved.
          value={save.isPending ? listAt<string>(save.variables, [0, 'value']) : saved}
          onChange={grant}
          onInput={({ currentTarget }) => unpicked.setWords(currentTarget.value.trim())}
          {...unpicked.props}
        />
        <Button variant="subtle" color="red" onClick={() => grant(undefined)}>
          收回
        </Button>
      </Group>
      <Problem>{idle.join('\n')}</Problem>
    </Stack>
  )
}
