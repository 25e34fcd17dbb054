import { Alert, Button, Divider, Group, Select, Stack, Text } from '@mantine/core'
import { useState } from 'react'
import { isRecord } from '../../../../src/core/json-schema.ts'
import { api, type Input } from '../../api/client.ts'
import { isSame } from '../../api/config.ts'
import { complain, useAction, useApi, useTask } from '../../api/hooks.ts'
import { Folded } from '../../components/folded.tsx'
import { Problem, Waiting } from '../../components/layout.tsx'
import { asNumberIfAny } from '../../form/field.ts'
import { GroupInput } from '../../form/finders.tsx'
import { SchemaForm } from '../../form/schema-form.tsx'
import { useUnsaved } from '../../form/unsaved.ts'
import { toOptions } from '../../words.ts'
import { ACTIONS, CONDITIONS, captioned, TRIGGERS } from './captions.ts'

const isFilled = (value: unknown) => (isRecord(value) ? Object.values(value).some(Boolean) : value !== undefined)

export function NewRule({ onCreated }: { onCreated(): void }) {
  const form = useApi('GET /rules/form', {})
  const [group, setGroup] = useState('')
  const [on, setOn] = useState('message')
  const [values, setValues] = useState<Record<string, unknown>>({})
  const trial = useAction('POST /rules/try', { quiet: true })
  const create = useTask(
    async (rule: Input<'POST /rules'>) => {
      const { note } = await api('POST /rules', rule)
      if (note) complain(note)
      onCreated()
    },
    { done: '已创建', quiet: true },
  )
  useUnsaved(Object.values(values).some(isFilled))
  if (!form.data) return form.error ? <Problem>{form.error.message}</Problem> : <Waiting />

  const fields = form.data.fields[on] ?? []
  // What was typed for another event is off the screen, so it is not sent.
  const terms = Object.entries(values).filter(([key, value]) => fields.includes(key) && isFilled(value))
  const rule = { ...Object.fromEntries(terms), on, group_id: asNumberIfAny(group) } as Input<'POST /rules'>
  const tried = isSame(trial.variables, rule) ? trial : undefined
  const refused = isSame(create.variables, rule) ? create.error : undefined
  const schema = captioned(form.data.schema)
  const part = (keys: string[]) => {
    const only = keys.filter((key) => fields.includes(key))
    return only.length > 0 && <SchemaForm schema={schema} only={only} value={values} onChange={setValues} />
  }
  return (
    <Stack>
      <div className="fields">
        <GroupInput label="哪个群" aria-label="哪个群" withAsterisk value={group} onChange={setGroup} />
        <Select
          label="什么时候"
          allowDeselect={false}
          data={toOptions(TRIGGERS)}
          value={on}
          onChange={(next) => setOn(next ?? on)}
        />
      </div>
      {part(CONDITIONS)}
      <Divider label="就这样处理" labelPosition="left" />
      {part(ACTIONS)}
      <Folded label="更多条件和做法">
        {part(fields.filter((key) => !['on', ...CONDITIONS, ...ACTIONS].includes(key)))}
      </Folded>
      {tried?.data && (
        <Alert role="status" className="verbatim">
          <Text size="sm" fw={600}>
            {tried.data.rule}
          </Text>
          {[tried.data.when ?? tried.data.trial?.text ?? '这类事件没有历史记录可试。', tried.data.note]
            .filter(Boolean)
            .join('\n')}
        </Alert>
      )}
      <Problem>{(refused ?? tried?.error)?.message}</Problem>
      <Group justify="flex-end" gap="xs">
        <Button variant="default" disabled={!group} loading={trial.isPending} onClick={() => trial.mutate(rule)}>
          用历史记录试一试
        </Button>
        <Button disabled={!group} loading={create.isPending} onClick={() => create.mutate(rule)}>
          创建
        </Button>
      </Group>
    </Stack>
  )
}
