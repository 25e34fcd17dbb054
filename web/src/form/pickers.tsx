import { MultiSelect, Select, Switch, TagsInput } from '@mantine/core'
import { type ComponentType, useState } from 'react'
import { useApi } from '../api/hooks.ts'
import { useGroups, usePeople, useToolOptions } from '../api/names.ts'
import { asNumberIfAny, choicesOf, type FieldProps, isNumeric } from './field.ts'
import { GroupInput, isQQNumber, meantBy, type Option, PersonInput, unfiltered, usePeopleFound } from './finders.tsx'
import { useTypedList } from './use-typed-list.ts'

const YES_OR_NO = [
  { value: 'true', label: '是' },
  { value: 'false', label: '否' },
]

export function ChoiceField({ name, schema, value, onChange, caption }: FieldProps) {
  const values = schema.enum ?? [true, false]
  const data = schema.enum ? choicesOf(name, schema) : YES_OR_NO
  // The remark explains the values as config.yaml spells them.
  const isTranslated = schema.enum && data.some(({ value, label }) => value !== label)
  return (
    <Select
      {...caption}
      description={isTranslated ? undefined : caption.description}
      data={data}
      value={(value ?? schema.default)?.toString() ?? null}
      allowDeselect={schema.default === undefined && !caption.withAsterisk}
      onChange={(chosen) => onChange(values.find((each) => String(each) === chosen))}
    />
  )
}

export function ListField({ name, schema, value, onChange, caption }: FieldProps) {
  const { items = {} } = schema
  const list = [value ?? schema.default ?? []].flat().map(String)
  const numeric = isNumeric(items)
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

interface PickerProps extends FieldProps {
  placeholder: string
  options: Option[]
  /** The value that typed words stand for, if any. */
  read(text: string): string | undefined
  labelOf?(value: string): string
  /** Asks the host for the options that typed words match. */
  onSearch?(text: string): void
}

/** Several things, picked or typed. */
function Picker({ value, onChange, caption, placeholder, options, read, labelOf = String, onSearch }: PickerProps) {
  const chosen = [value ?? []].flat().map(String)
  const { props, typed, settle } = useTypedList(
    chosen,
    (next) => onChange(next.length > 0 ? next.map(asNumberIfAny) : undefined),
    (text, settled) => [read(text)].find((each) => each !== undefined && !settled.includes(each)),
  )
  const isListed = (id: string) => options.some((option) => option.value === id)
  const unlisted = chosen.filter((id) => !isListed(id) && id !== typed)
  const data = [...unlisted.map((id) => ({ value: id, label: labelOf(id) })), ...options]
  return (
    <MultiSelect
      {...caption}
      {...props}
      searchable
      hidePickedOptions
      limit={60}
      placeholder={placeholder}
      data={data}
      filter={onSearch && unfiltered}
      onSearchChange={(text) => {
        props.onSearchChange(text)
        onSearch?.(text)
      }}
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        const isOnOption = currentTarget.hasAttribute('aria-activedescendant')
        const isComplete = typed && (isListed(typed) || isQQNumber(typed))
        if (key === 'Enter' && !nativeEvent.isComposing && !isOnOption && isComplete) settle()
      }}
    />
  )
}

/** Groups by name, or by number when QQ cannot list them. Words that name no group are left for the host to refuse. */
export function GroupsField(field: FieldProps) {
  const { all, labelOf } = useGroups()
  const read = (text: string) => meantBy(text, all) ?? text
  return <Picker {...field} placeholder="选择，或输入群号" options={all} read={read} labelOf={labelOf} />
}

/** A name counts only once it is picked: anyone can take another's, and these lists give rights. */
export function PeopleField(field: FieldProps) {
  const [words, setWords] = useState('')
  const { labelOf } = usePeople([field.value ?? []].flat().map(String).filter(isQQNumber))
  const options = usePeopleFound(words)
  const read = (text: string) => text.normalize('NFKC')
  return <Picker {...field} placeholder="名字或 QQ 号" onSearch={setWords} {...{ options, read, labelOf }} />
}

/** By name or purpose, since a mistyped name would be saved and do nothing. */
function CatalogPicker({ kinds, ...field }: FieldProps & { kinds: string[] }) {
  const allowed = field.schema.items?.enum
  const options = useToolOptions()
    .flatMap(({ group, items }) => (kinds.includes(group) ? items : []))
    .filter(({ value }) => allowed?.includes(value) ?? true)
  return <OptionsPicker {...field} what={kinds.join('或')} options={options} />
}

/** Several of a fixed set. */
export function OptionsPicker({ what, options, ...field }: FieldProps & { what: string; options: Option[] }) {
  const read = (text: string) => options.find(({ value }) => value === meantBy(text, options))?.value
  return <Picker {...field} placeholder={`搜索${what}`} options={options} read={read} />
}

export const ToolsField = (field: FieldProps) => <CatalogPicker {...field} kinds={['工具']} />
export const CategoriesField = (field: FieldProps) => <CatalogPicker {...field} kinds={['类别']} />
export const ToolsOrCategoriesField = (field: FieldProps) => <CatalogPicker {...field} kinds={['工具', '类别']} />

/**
 * For a list whose absence means "all". That takes a switch, so that emptying the list never widens anything.
 * Where an empty list would mean "all" too, the last item stays in force until the switch is used.
 */
export function limiting(List: ComponentType<FieldProps>, all: string, { isEmptyAll = false } = {}) {
  return function Limit({ value, onChange, caption, ...field }: FieldProps) {
    const [lastList, setLastList] = useState<unknown>()
    const isAll = value === undefined || (isEmptyAll && String(value) === '')
    const change = (next: unknown) => {
      if (next !== undefined || !isEmptyAll) onChange(next ?? [])
    }
    const toggle = () => {
      if (!isAll) setLastList(value)
      onChange(isAll ? (lastList ?? []) : undefined)
    }
    const description = !isAll && String(value) === '' ? '一个也没选，就是都不允许' : undefined
    return (
      <div className="switched">
        <List {...field} caption={{ ...caption, description: undefined }} value={value} onChange={change} />
        <Switch
          mt="xs"
          label={all}
          description={description}
          checked={isAll}
          disabled={isAll && isEmptyAll && !lastList}
          onChange={toggle}
        />
      </div>
    )
  }
}

export function PersonField({ value, onChange, caption }: FieldProps) {
  return <PersonInput {...caption} value={String(value ?? '')} onChange={(id) => onChange(id || undefined)} />
}

export function GroupField({ value, onChange, caption }: FieldProps) {
  const change = (id: string) => onChange(id ? asNumberIfAny(id) : undefined)
  return <GroupInput {...caption} aria-label={undefined} value={String(value ?? '')} onChange={change} />
}

export function PersonaField({ schema, value, onChange, caption }: FieldProps) {
  const personas = useApi('GET /personas', {}).data ?? []
  return (
    <Select
      {...caption}
      description={undefined}
      placeholder="用默认的角色"
      data={personas.map(({ id, name }) => ({ value: id, label: `${name}（${id}）` }))}
      value={(value ?? schema.default)?.toString() ?? null}
      onChange={(id) => onChange(id ?? undefined)}
    />
  )
}
