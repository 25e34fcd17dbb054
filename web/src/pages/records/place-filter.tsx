import { Group } from '@mantine/core'
import { useState } from 'react'
import { GroupInput, PersonInput } from '../../form/finders.tsx'

/** Narrows to a group, a person, or a person in a group. With neither it reports the empty text. */
export function PlaceFilter({ value, onChange }: { value?: string; onChange(place: string): void }) {
  const [own, setOwn] = useState('')
  const [, group = '', user = ''] = /^(?:group:(.*?))?(?::?user:(.*))?$/.exec(value ?? own) ?? []
  const change = (more: { group?: string; user?: string }) => {
    const place = Object.entries({ group, user, ...more })
      .flatMap(([kind, id]) => (id ? `${kind}:${id}` : []))
      .join(':')
    setOwn(place)
    onChange(place)
  }
  return (
    <Group gap="xs" grow flex="1 1 18rem" wrap="nowrap">
      <GroupInput value={group} onChange={(id) => change({ group: id })} />
      <PersonInput aria-label="谁" value={user} onChange={(id) => change({ user: id.normalize('NFKC').trim() })} />
    </Group>
  )
}
