import { Button, PasswordInput, Switch, Text, Textarea, TextInput } from '@mantine/core'
import { useState } from 'react'
import { isSame, isStoredSecret } from '../api/config.ts'
import { asNumberIfAny, type FieldProps, isNumeric } from './field.ts'

/** Many settings say their unit only in their key. */
const unitOf = (key: string) => (key.endsWith('_ms') ? '毫秒' : key.endsWith('_seconds') ? '秒' : undefined)

export function TextField({ name, schema, value, onChange, caption }: FieldProps) {
  const numeric = isNumeric(schema)
  const shared = {
    ...caption,
    value: String(value ?? ''),
    placeholder: String(schema.default ?? ''),
    onChange({ currentTarget: { value: text } }: { currentTarget: { value: string } }) {
      onChange(text === '' ? undefined : numeric ? asNumberIfAny(text) : text)
    },
  }
  if (/^(text|content|message|prompt|\w*code)$/.test(name))
    return <Textarea className="wide" autosize minRows={2} maxRows={10} {...shared} />
  const unit = unitOf(name) && <Text size="xs">{unitOf(name)}</Text>
  return <TextInput inputMode={numeric ? 'decimal' : undefined} autoComplete="off" rightSection={unit} {...shared} />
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

function readJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text || undefined
  }
}

/** For a structure that no simpler input fits. What is not JSON is passed on as text. */
export function JsonField({ schema, value, onChange, caption }: FieldProps) {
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
      placeholder={
        schema.type === 'object' ? 'JSON，如 {"name": false}' : schema.type === 'array' ? 'JSON 列表' : '文本或 JSON'
      }
      value={isSame(readJson(typed), value) ? typed : (JSON.stringify(value, null, 2) ?? '')}
      onChange={(event) => change(event.currentTarget.value)}
    />
  )
}
