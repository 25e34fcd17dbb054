import { Button, MultiSelect, PasswordInput, Select, Switch, TagsInput, Textarea, TextInput } from '@mantine/core'
import { useState } from 'react'
import { typesOf } from '../../../src/core/json-schema.ts'
import { isSame, isStoredSecret } from '../api/config.ts'
import { asNumberIfAny, choicesOf, type FieldProps } from './field.ts'
import { useTypedList } from './use-typed-list.ts'

const isNumeric = (types: string[]) =>
  !types.includes('string') && types.some((type) => /^(number|integer)$/.test(type))

export function TextField({ name, schema, value, onChange, caption }: FieldProps) {
  const numeric = isNumeric(typesOf(schema))
  const shared = {
    ...caption,
    value: String(value ?? ''),
    placeholder: String(schema.default ?? ''),
    onChange({ currentTarget: { value: text } }: { currentTarget: { value: string } }) {
      onChange(text === '' ? undefined : numeric ? asNumberIfAny(text) : text)
    },
  }
  if (/^(text|content|message|prompt|\w*code)$/.test(name)) return <Textarea autosize maxRows={10} {...shared} />
  return <TextInput inputMode={numeric ? 'decimal' : undefined} autoComplete="off" {...shared} />
}

/** A stored secret is never sent here. It stays unless it is typed over or cleared. */
export function SecretField({ value, onChange, caption }: FieldProps) {
  const [stored, setStored] = useState(isStoredSecret(value) ? value : undefined)
  if (isStoredSecret(value) && value !== stored) setStored(value)
  const placeholder = stored && (stored.reference ? `来自环境变量 ${stored.reference}` : '已保存，不填就不改')
  const clear = () => {
    setStored(undefined)
    onChange(undefined)
  }
  const clearButton = (
    <Button size="compact-xs" variant="subtle" onClick={clear}>
      清除
    </Button>
  )
  return (
    <PasswordInput
      {...caption}
      autoComplete="new-password"
      placeholder={placeholder}
      value={typeof value === 'string' ? value : ''}
      onChange={(event) => onChange(event.currentTarget.value || stored)}
      visibilityToggleButtonProps={{ 'aria-label': '显示或隐藏' }}
      {...(isStoredSecret(value) && {
        rightSection: clearButton,
        rightSectionWidth: 52,
        rightSectionPointerEvents: 'all',
      })}
    />
  )
}

export function SwitchField({ schema, value, onChange, caption: { label, description } }: FieldProps) {
  const checked = (value ?? schema.default) === true
  return <Switch label={label} description={description} checked={checked} onChange={() => onChange(!checked)} />
}

const YES_OR_NO = [
  { value: 'true', label: '是' },
  { value: 'false', label: '否' },
]

export function ChoiceField({ name, schema, value, onChange, caption }: FieldProps) {
  const values = schema.enum ?? [true, false]
  return (
    <Select
      {...caption}
      data={schema.enum ? choicesOf(name, schema) : YES_OR_NO}
      value={(value ?? schema.default)?.toString() ?? null}
      allowDeselect={schema.default === undefined && !caption.withAsterisk}
      onChange={(chosen) => onChange(values.find((each) => String(each) === chosen))}
    />
  )
}

export function ListField({ name, schema, value, onChange, caption }: FieldProps) {
  const { items = {} } = schema
  const list = [value ?? schema.default ?? []].flat().map(String)
  const numeric = isNumeric(typesOf(items))
  const change = (texts: string[]) => {
    const isDefault = texts.length === 0 && !(Array.isArray(schema.default) && schema.default.length > 0)
    onChange(isDefault ? undefined : texts.map((text) => (numeric ? asNumberIfAny(text) : text)))
  }
  const { props } = useTypedList(list, change, (text, settled) =>
    numeric && settled.includes(text) ? undefined : text,
  )
  if (items.enum) return <MultiSelect {...caption} data={choicesOf(name, items)} value={list} onChange={change} />
  return (
    <TagsInput
      {...caption}
      {...props}
      allowDuplicates={!numeric}
      splitChars={numeric ? [',', '，', ' ', '、'] : []}
      placeholder="输入后按回车"
    />
  )
}

function readJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text || undefined
  }
}

/** For a structure that no simpler input fits. What is not JSON is passed on as text. */
export function JsonField({ value, onChange, caption }: FieldProps) {
  const [typed, setTyped] = useState('')
  const change = (text: string) => {
    setTyped(text)
    onChange(readJson(text))
  }
  return (
    <Textarea
      {...caption}
      autosize
      maxRows={10}
      placeholder="文本或 JSON"
      value={isSame(readJson(typed), value) ? typed : (JSON.stringify(value, null, 2) ?? '')}
      onChange={(event) => change(event.currentTarget.value)}
    />
  )
}
