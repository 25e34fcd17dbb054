import {
  ActionIcon,
  Box,
  Button,
  Fieldset,
  Group,
  SegmentedControl,
  Stack,
  Switch,
  Text,
  TextInput,
} from '@mantine/core'
import { X } from 'lucide-react'
import { type ComponentType, Suspense, useState } from 'react'
import {
  alternativesOf,
  isRecord,
  type JsonSchema,
  objectSchemaFor,
  schemaOfKey,
  typesOf,
} from '../../../src/core/json-schema.ts'
import { isStoredSecret } from '../api/config.ts'
import { usePeople } from '../api/names.ts'
import { Note, Waiting } from '../components/layout.tsx'
import { choicesOf, type FieldProps, type Inputs, splitDescription } from './field.ts'
import { JsonField, SecretField, SwitchField, TextField } from './inputs.tsx'
import { ChoiceField, ListField, PersonInput } from './lazy-pickers.ts'

type Values = Record<string, unknown>

export interface SchemaFormProps {
  schema: JsonSchema
  value: unknown
  onChange(value: Values): void
  /** Which keys to show, in this order. */
  only?: string[]
  omit?: string[]
  inputs?: Inputs
  /** Labels are the keys, as a tool's parameters go by them. */
  byKey?: boolean
}

const SCALARS = ['string', 'number', 'integer']
const asRecord = (value: unknown): Values => (isRecord(value) ? value : {})

function withKey(values: unknown, key: string, value: unknown): Values {
  return Object.fromEntries(
    Object.entries({ ...asRecord(values), [key]: value }).filter(([, item]) => item !== undefined),
  )
}

/** The one form behind settings and tool calls. It shows a schema; the host does the validating. */
export function SchemaForm({ schema, value, onChange, only, omit = [], inputs, byKey }: SchemaFormProps) {
  const values = asRecord(value)
  const variants = alternativesOf(schema).filter(({ properties }) => properties)
  const { properties = {}, required = [] } = objectSchemaFor(schema, values) ?? variants[0] ?? {}
  const tag = Object.keys(properties).find((key) => properties[key]?.const !== undefined && variants.length > 1)
  const keys = (only ?? Object.keys(properties)).filter(
    (key) => key in properties && key !== tag && !omit.includes(key),
  )
  if (keys.length === 0) return <Note>不需要参数。</Note>
  return (
    <Suspense fallback={<Waiting />}>
      <div className="fields">
        {tag && (
          <SegmentedControl
            className="wide"
            data={choicesOf(tag, { enum: variants.map((variant) => variant.properties?.[tag]?.const) })}
            value={String(properties[tag]?.const)}
            onChange={(chosen) => onChange({ [tag]: chosen })}
          />
        )}
        {keys.map((key) => {
          const own = properties[key] ?? {}
          const Input = inputs?.[key] ?? inputFor(own, values[key], byKey)
          const caption = { ...captionOf(key, own, byKey), withAsterisk: required.includes(key) }
          const change = (next: unknown) => onChange(withKey(values, key, next))
          return (
            <Input key={key} name={key} schema={own} value={values[key]} onChange={change} {...{ caption, inputs }} />
          )
        })}
      </div>
    </Suspense>
  )
}

function captionOf(key: string, { description }: JsonSchema, byKey = false): FieldProps['caption'] {
  if (byKey) return { label: key, description }
  const [title, remark] = splitDescription(key, description)
  // Errors and the manual name a setting by its key.
  const keyName = title !== key && (
    <Text span size="xs" c="dimmed" ff="monospace" fw={400}>
      {key}
    </Text>
  )
  return {
    label: (
      <>
        {title} {keyName}
      </>
    ),
    description: remark,
  }
}

function inputFor(schema: JsonSchema, value: unknown, byKey = false): ComponentType<FieldProps> {
  const types = typesOf(schema).filter((type) => type !== 'null')
  const isOnly = (type: string) => types.length > 0 && types.every((each) => each === type)
  const isScalar = (given: string[]) => given.length > 0 && given.every((type) => SCALARS.includes(type))
  if (schema.secret || isStoredSecret(value)) return SecretField
  if (schema.enum) return ChoiceField
  if (isOnly('boolean')) return schema.default === undefined ? ChoiceField : SwitchField
  if (isScalar(types)) return TextField
  if (isOnly('array') && isScalar(typesOf(schema.items ?? {}))) return ListField
  if (!isOnly('object') || byKey) return JsonField
  if (alternativesOf(schema).some(({ properties }) => properties)) return NestedField
  return isRecord(schema.additionalProperties) && schema.additionalProperties.type ? MapField : JsonField
}

function NestedField({ schema, value, onChange, caption, inputs }: FieldProps) {
  return (
    <Fieldset legend={caption.label} className="wide" bg="transparent">
      <Stack gap="sm">
        {caption.description && <Note size="xs">{caption.description}</Note>}
        {typesOf(schema).includes('null') && (
          <Switch label="启用" checked={value !== null} onChange={() => onChange(value === null ? {} : null)} />
        )}
        {value !== null && <SchemaForm schema={schema} value={value} onChange={onChange} inputs={inputs} />}
      </Stack>
    </Fieldset>
  )
}

/** Entries under names that the operator gives, or under people. */
export function MapField({ schema, value, onChange, caption, isByPerson }: FieldProps & { isByPerson?: boolean }) {
  const [newKey, setNewKey] = useState('')
  const values = asRecord(value)
  const { labelOf } = usePeople(isByPerson ? Object.keys(values) : [])
  const key = newKey.trim()
  const add = () => {
    onChange(withKey(values, key, typesOf(schemaOfKey(schema, key) ?? {}).includes('object') ? {} : ''))
    setNewKey('')
  }
  // The description of a map says what its keys are, as config.yaml's author needs it.
  const [, keysAre = '名字', remark = caption.description] =
    /^键是\s*([^；，]+)[；，]?(.*)/.exec(caption.description ?? '') ?? []
  const naming = { flex: 1, size: 'xs', value: newKey }
  return (
    <Fieldset legend={caption.label} className="wide" bg="transparent">
      <Stack gap="xs">
        {remark && <Note size="xs">{remark}</Note>}
        {Object.entries(values).map(([name, item]) => (
          <MapEntry
            key={name}
            name={name}
            schema={schemaOfKey(schema, name) ?? {}}
            value={item}
            caption={{ label: isByPerson ? labelOf(name) : name }}
            onChange={(next) => onChange(withKey(values, name, next))}
          />
        ))}
        <Group gap="xs" wrap="nowrap">
          {isByPerson ? (
            <PersonInput {...naming} aria-label="新一项是谁的" onChange={setNewKey} />
          ) : (
            <TextInput
              {...naming}
              aria-label="新一项的名字"
              placeholder={keysAre}
              onChange={(event) => setNewKey(event.currentTarget.value)}
            />
          )}
          <Button size="xs" variant="default" disabled={!key || Object.hasOwn(values, key)} onClick={add}>
            加一项
          </Button>
        </Group>
      </Stack>
    </Fieldset>
  )
}

function MapEntry({ onChange, ...field }: FieldProps) {
  // Chosen once, so that typing over a secret does not change the input under the cursor.
  const [Input] = useState(() => inputFor(field.schema, field.value))
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <Box flex={1} miw={0}>
        <Input {...field} onChange={(next) => onChange(next ?? '')} />
      </Box>
      <ActionIcon
        size={36}
        variant="subtle"
        color="gray"
        aria-label={`删除 ${field.name}`}
        onClick={() => onChange(undefined)}
      >
        <X size={16} />
      </ActionIcon>
    </Group>
  )
}
