import { TextInput, type TextInputProps } from '@mantine/core'
import { useDebouncedCallback } from '@mantine/hooks'
import { Search } from 'lucide-react'
import { useEffect, useState } from 'react'

interface SearchBoxProps extends TextInputProps {
  hint: string
  /** The search in force, where something else may change it. */
  value?: string
  delay?: number
  onSearch(text: string): void
}

/** Reports what was typed once the typing pauses. */
export function SearchBox({ hint, value = '', delay = 200, onSearch, ...rest }: SearchBoxProps) {
  const search = useDebouncedCallback(onSearch, delay)
  const [text, setText] = useState(value)
  useEffect(() => setText((typed) => (typed.trim() === value ? typed : value)), [value])
  return (
    <TextInput
      type="search"
      aria-label={hint}
      placeholder={hint}
      leftSection={<Search size={16} />}
      value={text}
      onChange={({ currentTarget }) => {
        setText(currentTarget.value)
        search(currentTarget.value.trim())
      }}
      {...rest}
    />
  )
}
