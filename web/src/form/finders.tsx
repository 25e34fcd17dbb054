import { Autocomplete, type AutocompleteProps, Group, type OptionsFilter } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { useEffect, useState } from 'react'
import { useApi } from '../api/hooks.ts'
import { useGroups, usePeople } from '../api/names.ts'

export interface Option {
  value: string
  label: string
}

export const isQQNumber = (text: string) => /^[1-9]\d{4,14}$/.test(text)

/** The value that typed words can only mean: a number, alone or after a name, or else the one option that holds them. */
export function meantBy(text: string, options: Option[]): string | undefined {
  const plain = text
    .normalize('NFKC')
    .trim()
    .replace(/^.*\((\d+)\)$/, '$1')
  if (/^\d*$/.test(plain) || options.some(({ value }) => value === plain)) return plain
  const [first, second] = options.filter(({ label }) => label.toLowerCase().includes(text.trim().toLowerCase()))
  return second ? undefined : first?.value
}

/** People whose name or number holds these words: in `group`, or else in every listed group. */
export function usePeopleFound(words: string, group?: string): Option[] {
  const [query] = useDebouncedValue(words.trim(), 200)
  const inGroup = useApi('GET /qq/members', { group: Number(group), query }, { smooth: true, enabled: !!group })
  const anywhere = useApi('GET /qq/people', { query }, { smooth: true, enabled: !group && query !== '' })
  const people: { userId: number; name: string }[] = (group ? inGroup.data : query && anywhere.data) || []
  return people.map(({ userId, name }) => ({ value: String(userId), label: `${name}（${userId}）` }))
}

/** For options that the host has found, by more than their labels show. */
export const unfiltered: OptionsFilter = ({ options }) => options

type FinderProps = Omit<AutocompleteProps, 'value' | 'onChange' | 'data'> & {
  value: string
  /** Given a number, the empty text, or words that name nothing, which the host then refuses. */
  onChange(value: string): void
}

interface Search {
  /** `value`, with its name. */
  shown: string
  options: Option[]
  onType?(text: string): void
}

const UNTYPED = { text: '', value: '' }

/** Shows the words while they are being typed, and afterwards what they were taken to mean. */
function Finder({ value, onChange, shown, options, onType, ...rest }: FinderProps & Search) {
  const [typed, setTyped] = useState(UNTYPED)
  const isTyped = typed.value === value
  const read = (text: string) => meantBy(text, options) ?? text.trim()
  const change = (text: string) => {
    setTyped({ text, value: read(text) })
    onType?.(text)
    onChange(read(text))
  }
  // Options may arrive after the words that they settle.
  useEffect(() => {
    if (isTyped && read(typed.text) !== value) change(typed.text)
  })
  return (
    <Autocomplete
      data={options.map(({ label }) => label)}
      value={isTyped ? typed.text : shown}
      onChange={change}
      onBlur={() => setTyped(UNTYPED)}
      {...rest}
    />
  )
}

/** One group, by name or number. */
export function GroupInput(props: FinderProps) {
  const { all, nameOf, labelOf } = useGroups()
  const shown = nameOf(props.value) ? labelOf(props.value) : props.value
  return <Finder aria-label="群" placeholder="群名或群号" shown={shown} options={all} {...props} />
}

/** One person, by name or number. */
export function PersonInput({ group, ...props }: FinderProps & { group?: string }) {
  const [words, setWords] = useState('')
  const { labelOf } = usePeople([props.value].filter(isQQNumber))
  const options = usePeopleFound(props.value && (meantBy(words, []) ?? words), group)
  return (
    <Finder
      placeholder="名字或 QQ 号"
      shown={labelOf(props.value)}
      options={options}
      filter={unfiltered}
      onType={setWords}
      {...props}
    />
  )
}

/** A group, a person, or a person in a group. With neither it reports the empty text. */
export function PlaceInput({ value, onChange }: { value: string; onChange(place: string): void }) {
  const [, group = '', user = ''] = /^(?:group:(.*?))?(?::?user:(.*))?$/.exec(value) ?? []
  const change = (more: { group?: string; user?: string }) =>
    onChange(
      Object.entries({ group, user, ...more })
        .flatMap(([kind, id]) => (id ? `${kind}:${id}` : []))
        .join(':'),
    )
  return (
    <Group gap="xs" grow flex="1 1 18rem" wrap="nowrap">
      <GroupInput value={group} onChange={(id) => change({ group: id })} />
      <PersonInput aria-label="谁" value={user} onChange={(id) => change({ user: id })} />
    </Group>
  )
}
