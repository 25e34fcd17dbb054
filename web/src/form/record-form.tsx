import { Button, Group, Stack } from '@mantine/core'
import { useState } from 'react'
import type { JsonSchema } from '../../../src/core/json-schema.ts'
import { isSame } from '../api/config.ts'
import { useTask } from '../api/hooks.ts'
import { Problem } from '../components/layout.tsx'
import { SchemaForm, type SchemaFormProps } from './schema-form.tsx'
import { mayLeave, useUnsaved } from './unsaved.ts'

interface RecordFormProps<Values> extends Pick<SchemaFormProps, 'inputs'> {
  schema: JsonSchema
  initial: Values
  /** The button's word. */
  verb?: string
  /** It may be sent as it is. */
  isOptional?: boolean
  save(values: Values): Promise<unknown>
  onClose(): void
}

/** Edits something that is stored outside the config. It stays open, with the reason, until the host accepts it. */
export function RecordForm<Values>({
  initial,
  verb = '保存',
  isOptional,
  save,
  onClose,
  ...fields
}: RecordFormProps<Values>) {
  const [values, setValues] = useState(initial)
  const saving = useTask(async () => save(values).then(onClose), { quiet: true, done: `已${verb}` })
  const isChanged = !isSame(values, initial)
  useUnsaved(isChanged)
  return (
    <Stack>
      <SchemaForm {...fields} value={values} onChange={(next) => setValues(next as Values)} />
      <Problem>{saving.error?.message}</Problem>
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={() => mayLeave() && onClose()}>
          返回
        </Button>
        <Button
          disabled={!isChanged && !isOptional}
          loading={saving.isPending}
          onClick={() => saving.mutate(undefined)}
        >
          {verb}
        </Button>
      </Group>
    </Stack>
  )
}
