import { Button, Group, Stack, Switch, Tabs, Textarea, TextInput } from '@mantine/core'
import { useState } from 'react'
import type { Output } from '../../api/client.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { useToolOptions } from '../../api/names.ts'
import { Folded } from '../../components/folded.tsx'
import { Note, Problem } from '../../components/layout.tsx'
import { Shelf } from '../../components/shelf.tsx'
import type { Option } from '../../form/finders.tsx'
import { ListField, OptionsPicker } from '../../form/pickers.tsx'
import { useUnsaved } from '../../form/unsaved.ts'

type Stored = Output<'GET /personas/fields'>
type Fields = Stored['fields']

export function PersonaEditor({ id, stored }: { id: string; stored: Stored }) {
  const [draft, setDraft] = useState<{ revision: string; changes: Partial<Fields> }>()
  const save = useAction('PUT /personas/fields', { done: '已保存，下一轮对话就生效', quiet: true })
  const tools = useToolOptions().flatMap(({ items }) => items)
  const skills = useApi('GET /skills', {}).data?.skills.map(({ name }) => ({ value: name, label: name })) ?? []
  useUnsaved(draft !== undefined)
  const fields = { ...stored.fields, ...draft?.changes }
  const change = (more: Partial<Fields>) =>
    setDraft({ revision: draft?.revision ?? stored.revision, changes: { ...draft?.changes, ...more } })
  const discard = () => {
    setDraft(undefined)
    save.reset()
  }
  const prose = (key: Exclude<keyof Fields, 'aliases' | 'tools' | 'skills'>, label: string) => (
    <Textarea
      autosize
      minRows={2}
      maxRows={14}
      label={label}
      value={fields[key]}
      onChange={(event) => change({ [key]: event.currentTarget.value })}
    />
  )

  return (
    <Stack>
      <Tabs defaultValue="profile" keepMounted={false}>
        <Tabs.List mb="md">
          <Tabs.Tab value="profile">设定</Tabs.Tab>
          <Tabs.Tab value="tools">工具与技能</Tabs.Tab>
          <Tabs.Tab value="stickers">表情</Tabs.Tab>
          <Tabs.Tab value="knowledge">资料</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="profile">
          <Stack>
            <div className="fields">
              <TextInput
                label="名字"
                description="有人叫这个名字，它就会回应"
                value={fields.name}
                onChange={(event) => change({ name: event.currentTarget.value })}
              />
              <ListField
                name="aliases"
                schema={{}}
                caption={{ label: '别名' }}
                value={fields.aliases}
                onChange={(aliases = []) => change({ aliases: aliases as string[] })}
              />
            </div>
            {stored.fields.brief && prose('brief', '简介')}
            {prose('profile', '它是谁')}
            {stored.fields.behavior && prose('behavior', '怎么待人')}
            {prose('voice', '说话方式')}
            {prose('boundaries', '底线')}
            <Folded label="语气示例">
              {prose('examples', 'YAML 列表，每条有 context（别人说的话）和 line（它的回答）')}
            </Folded>
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="tools">
          <Stack>
            <Note>这里只能收窄。选中一个工具，不会解锁它，也不会把它交给身份不够的人。</Note>
            <AllowList
              what="工具"
              options={tools}
              value={fields.tools}
              onChange={(names) => change({ tools: names })}
            />
            <AllowList
              what="技能"
              options={skills}
              value={fields.skills}
              onChange={(names) => change({ skills: names })}
            />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="stickers">
          <Shelf
            kind="stickers"
            persona={id}
            hint="模型按文件名挑表情，所以请起个说明情绪的名字，如“开心 鼓掌.png”。"
          />
        </Tabs.Panel>
        <Tabs.Panel value="knowledge">
          <Shelf kind="documents" persona={id} hint="用这个角色的会话才查得到。PDF、Word、Excel、PPT 或文本。" />
        </Tabs.Panel>
      </Tabs>
      <Problem>{save.error?.message}</Problem>
      {draft && (
        <Group justify="flex-end" gap="xs">
          <Button variant="subtle" color="gray" onClick={discard}>
            放弃修改
          </Button>
          <Button loading={save.isPending} onClick={() => save.mutate({ id, ...draft }, { onSuccess: discard })}>
            保存
          </Button>
        </Group>
      )}
    </Stack>
  )
}

interface AllowListProps {
  what: string
  options: Option[]
  value: string[]
  onChange(names: string[]): void
}

function AllowList({ what, options, value, onChange }: AllowListProps) {
  const isAll = String(value).toLowerCase() === 'all'
  return (
    <Stack gap="xs">
      <Switch label={`可以用全部${what}`} checked={isAll} onChange={() => onChange(isAll ? [] : ['all'])} />
      {!isAll && (
        <OptionsPicker
          {...{ what, options, value }}
          name={what}
          schema={{}}
          caption={{ label: `可以用的${what}` }}
          onChange={(names) => onChange([names ?? []].flat().map(String))}
        />
      )}
    </Stack>
  )
}
