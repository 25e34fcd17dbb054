import { Button, Fieldset, Stack, Textarea, TextInput } from '@mantine/core'
import { useState } from 'react'
import type { Input } from '../../api/client.ts'
import { recordAt, schemaAt, useConfig, useConfigSchema } from '../../api/config.ts'
import { useAction } from '../../api/hooks.ts'
import { Folded } from '../../components/folded.tsx'
import { Loaded, Problem, Success } from '../../components/layout.tsx'
import { GroupsField } from '../../form/pickers.tsx'
import { SchemaForm } from '../../form/schema-form.tsx'
import { DraftFields, SaveBar } from '../../form/settings-form.tsx'
import { useUnsaved } from '../../form/unsaved.ts'
import { useDraft } from '../../form/use-draft.ts'

const ACCESS = { only: ['role', 'groups'], inputs: { groups: GroupsField } }
const EXAMPLE = '{"mcpServers": {"notes": {"command": "npx", "args": ["some-server"]}}}'

/** Changes the service called `existing`, or without one adds a service. */
export function ServiceForm({ existing, onSaved }: { existing?: string; onSaved(): void }) {
  const [name, setName] = useState(existing ?? '')
  const isTaken = name in recordAt(useConfig().data?.values, ['mcp']) && !existing
  const draft = useDraft(['mcp', name], existing ? undefined : { transport: { type: 'stdio' } })
  useUnsaved(name !== (existing ?? ''))
  return (
    <Stack>
      {!existing && (
        <TextInput
          data-autofocus
          withAsterisk
          label="服务名"
          description="小写字母、数字和下划线，会出现在工具名里"
          error={isTaken && !draft.isSaving && '已经有这个名字了'}
          value={name}
          onChange={(event) => setName(event.currentTarget.value.trim())}
        />
      )}
      <DraftFields draft={draft} only={['transport']} />
      <Fieldset legend="谁可以用它" bg="transparent">
        <DraftFields draft={draft} {...ACCESS} />
      </Fieldset>
      <Folded label="更多选项">
        <DraftFields draft={draft} omit={['transport', ...ACCESS.only]} />
      </Folded>
      <SaveBar draft={isTaken ? { ...draft, edits: [] } : draft} onSaved={onSaved} />
    </Stack>
  )
}

export function ImportForm() {
  const [json, setJson] = useState('')
  const [access, setAccess] = useState<Omit<Input<'POST /services/import'>, 'json'>>({})
  const { mutate, data, error, isPending } = useAction('POST /services/import', { quiet: true })
  useUnsaved(json.trim() !== '' && !data)
  return (
    <Stack>
      <Textarea
        data-autofocus
        autosize
        minRows={6}
        maxRows={14}
        label="其他 MCP 客户端的配置"
        placeholder={EXAMPLE}
        value={json}
        onChange={(event) => setJson(event.currentTarget.value)}
      />
      <Fieldset legend="谁可以用它们" bg="transparent">
        <Loaded query={useConfigSchema()}>
          {(schema) => (
            <SchemaForm schema={schemaAt(schema, ['mcp', 'any'])} value={access} onChange={setAccess} {...ACCESS} />
          )}
        </Loaded>
      </Fieldset>
      <Problem>{error?.message}</Problem>
      {data?.map(({ given, name, outcome, reason }) =>
        outcome === 'refused' ? (
          <Problem key={given}>{`${given} 没有导入：${reason}`}</Problem>
        ) : (
          <Success key={given}>{outcome === 'added' ? `已添加 ${name}` : `${name} 已经有了`}</Success>
        ),
      )}
      <Button ml="auto" disabled={!json.trim()} loading={isPending} onClick={() => mutate({ json, ...access })}>
        导入
      </Button>
    </Stack>
  )
}
