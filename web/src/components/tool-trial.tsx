import { Button, Group, Image, Stack } from '@mantine/core'
import { Play } from 'lucide-react'
import { useState } from 'react'
import type { JsonSchema } from '../../../src/core/json-schema.ts'
import type { Output } from '../api/client.ts'
import { useAction, useApi } from '../api/hooks.ts'
import { useStatus } from '../api/status.ts'
import { isNumeric } from '../form/field.ts'
import { GroupField } from '../form/pickers.tsx'
import { SchemaForm } from '../form/schema-form.tsx'
import { duration } from '../words.ts'
import { ConfirmDialog } from './confirm.tsx'
import { Loaded, Note } from './layout.tsx'
import { OutcomeBadge, Verbatim } from './output.tsx'

export function TrialResult({ kind, result, attachments, duration: took }: Output<'POST /tools/test'>) {
  const images = attachments.filter(({ mime_type }) => mime_type.startsWith('image/'))
  return (
    <Stack gap="xs" role="status">
      <Group gap="xs">
        <OutcomeBadge outcome={kind ?? 'ok'} />
        <Note>{duration(took)}</Note>
      </Group>
      <Verbatim>{result}</Verbatim>
      {images.map(({ mime_type, base64 }) => (
        <Image key={base64} src={`data:${mime_type};base64,${base64}`} alt="工具返回的图片" maw={320} />
      ))}
    </Stack>
  )
}

/** Another program's `group_id` may be any text. */
const inputsFor = ({ properties }: JsonSchema) =>
  isNumeric(properties?.group_id ?? {}) ? { group_id: GroupField } : undefined

/** Calls a tool as the owner, through a form made from its schema. */
export function ToolTrial({ name, effect }: { name: string; effect: string }) {
  const schema = useApi('GET /tools/schema', { name })
  const trial = useAction('POST /tools/test')
  const isReal = !useStatus().isSimulated
  const [values, setValues] = useState<Record<string, unknown>>({})
  const [isAsking, setAsking] = useState(false)
  const call = () => trial.mutate({ toolName: name, arguments: values })
  return (
    <Stack
      renderRoot={(props) => <form {...props} />}
      onSubmit={(event) => {
        event.preventDefault()
        if (effect === 'destructive') setAsking(true)
        else call()
      }}
    >
      <Loaded query={schema}>
        {(data) => <SchemaForm schema={data} value={values} onChange={setValues} inputs={inputsFor(data)} byKey />}
      </Loaded>
      <Group>
        <Button type="submit" leftSection={<Play size={16} />} loading={trial.isPending}>
          调用
        </Button>
        <Note>以主人的身份{isReal && effect !== 'read' ? '调用，会作用于真实的账号' : '调用'}</Note>
      </Group>
      {trial.data && <TrialResult {...trial.data} />}
      {isAsking && (
        <ConfirmDialog verb="调用" onConfirm={call} onClose={() => setAsking(false)}>
          {name} 做的事无法撤销。
        </ConfirmDialog>
      )}
    </Stack>
  )
}
