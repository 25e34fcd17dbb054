import { Button, Group, Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import { type Path, schemaAt, useConfigSchema } from '../api/config.ts'
import { Loaded, Problem } from '../components/layout.tsx'
import type { Inputs } from './field.ts'
import { PeopleField, PersonaField } from './lazy-pickers.ts'
import { MapField, SchemaForm, type SchemaFormProps } from './schema-form.tsx'
import { type Draft, useDraft } from './use-draft.ts'

type Choice = Pick<SchemaFormProps, 'only' | 'omit' | 'inputs'>

/** Settings that name something, wherever they stand. */
const NAMING: Inputs = {
  owners: PeopleField,
  admins: PeopleField,
  blocked: PeopleField,
  bots: PeopleField,
  persona: PersonaField,
  user_quotas: (field) => <MapField {...field} isByPerson />,
}

export function DraftFields({ draft, inputs, ...choice }: Choice & { draft: Draft }) {
  return (
    <Loaded query={useConfigSchema()}>
      {(schema) => (
        <SchemaForm
          schema={schemaAt(schema, draft.path)}
          value={draft.value}
          onChange={draft.change}
          inputs={{ ...NAMING, ...inputs }}
          {...choice}
        />
      )}
    </Loaded>
  )
}

interface SaveBarProps {
  draft: Draft
  onSaved?(): void
  /** More buttons. */
  children?: ReactNode
}

export function SaveBar({ draft, onSaved, children }: SaveBarProps) {
  const isDirty = draft.edits.length > 0
  return (
    <>
      <Problem>{draft.problem}</Problem>
      <Group justify="flex-end" gap="xs">
        {isDirty && !onSaved && (
          <Button variant="subtle" color="gray" onClick={draft.discard}>
            放弃修改
          </Button>
        )}
        {children}
        <Button disabled={!isDirty} loading={draft.isSaving} onClick={async () => (await draft.save()) && onSaved?.()}>
          保存
        </Button>
      </Group>
    </>
  )
}

/** One part of the config, as its schema describes it. */
export function SettingsForm({ path, onSaved, ...choice }: Choice & { path: Path; onSaved?(): void }) {
  const draft = useDraft(path)
  return (
    <Stack>
      <DraftFields draft={draft} {...choice} />
      <SaveBar draft={draft} onSaved={onSaved} />
    </Stack>
  )
}
