import { type SyntheticEvent, useState } from 'react'

/** For a list of fixed choices: says that typed words are none of them, and goes on saying it after they are cleared. */
export function useUnpicked() {
  const [words, setWords] = useState('')
  return { setWords, props: { error: words && `“${words}”还没有选中，不算在内`, withErrorStyles: false } }
}

/**
 * For an input of several items. What is being typed is already the last of them, so that saving never drops it.
 * `read` gives the item that a text stands for, if any. `props` go on a `MultiSelect` or a `TagsInput`.
 */
export function useTypedList(
  list: string[],
  onChange: (list: string[]) => void,
  read: (text: string, settled: string[]) => string | undefined,
) {
  const [text, setText] = useState('')
  const [typed, setTyped] = useState<string>()
  const unpicked = useUnpicked()
  const position = typed === undefined ? -1 : list.lastIndexOf(typed)
  const settled = list.filter((_, index) => index !== position)
  const pending = position < 0 ? [] : list.slice(position, position + 1)
  const onSearchChange = (next: string) => {
    setText(next)
    if (next === '') setTyped(undefined)
  }
  const props = {
    ...unpicked.props,
    value: settled,
    searchValue: text,
    onSearchChange,
    // Unlike `onSearchChange`, it does not fire when the input clears itself on losing the focus.
    onInput({ currentTarget }: SyntheticEvent<HTMLInputElement>) {
      const words = currentTarget.value.trim()
      const item = words ? read(words, settled) : undefined
      setTyped(item)
      unpicked.setWords(item === undefined && words && read(words, []) === undefined ? words : '')
      if (item !== typed) onChange(item === undefined ? settled : [...settled, item])
    },
    onChange(next: string[]) {
      unpicked.setWords('')
      onChange(next.length < settled.length ? [...next, ...pending] : next)
    },
  }
  return { props, typed, settle: () => onSearchChange('') }
}
