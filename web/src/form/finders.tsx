import { Autocomplete, type AutocompleteProps } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { useState } from 'react'
import { useApi } from '../api/hooks.ts'
import { useGroups } from '../api/names.ts'

export interface Option {
  value: string
  label: string
}

export const isQQNumber = (text: string) => /^[1-9]\d{4,14}$/.test(text)

/** The value that typed words can only mean: a number as it is, or else the one option that holds them. */
export function meantBy(text: string, options: Option[]): string | undefined {
  const plain = text.normalize('NFKC').trim()
  if (/^\d*$/.test(plain) || options.some(({ value }) => value === plain)) return plain
  const [first, second] = options.filter(({ label }) => label.includes(text.trim()))
  return second ? undefined : first?.value
}

type FinderProps = Omit<AutocompleteProps, 'value' | 'onChange' | 'data'> & {
  value: string
  /** Given a number, the empty text, or words that name nothing, which the host then refuses. */
  onChange(value: string): void
}

/** One group, by name or number. */
export function GroupInput({ value, onChange, ...rest }: FinderProps) {
  const { all, nameOf, labelOf } = useGroups()
  const [typed, setTyped] = useState({ text: '', value: '' })
  const change = (text: string) => {
    const meant = meantBy(text, all) ?? text.trim()
    setTyped({ text, value: meant })
    onChange(meant)
  }
  return (
    <Autocomplete
      aria-label="群"
      placeholder="群名或群号"
      data={all.map(({ label }) => label)}
      value={typed.value === value ? typed.text : nameOf(value) ? labelOf(value) : value}
      onChange={change}
      {...rest}
    />
  )
}

/** One person's number, which can be found by typing their name: in `group`, or else in every listed group. */
export function PersonInput({ group, value, ...rest }: FinderProps & { group?: string }) {
  const [query] = useDebouncedValue(value, 200)
  const inGroup = useApi('GET /qq/members', { group: Number(group), query }, { smooth: true, enabled: !!group })
  const anywhere = useApi('GET /qq/people', { query }, { smooth: true, enabled: !group && query !== '' })
  const people: { userId: number; name: string }[] = (group ? inGroup : anywhere).data ?? []
  const nameOf = (id: string) => people.find(({ userId }) => String(userId) === id)?.name
  return (
    <Autocomplete
      placeholder="QQ 号或名字"
      data={people.map(({ userId }) => String(userId))}
      filter={({ options }) => options}
      renderOption={({ option }) => `${nameOf(option.value)}（${option.value}）`}
      value={value}
      {...rest}
    />
  )
}
