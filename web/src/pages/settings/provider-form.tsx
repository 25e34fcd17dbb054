import { Button, Chip, Group, Stack, TextInput } from '@mantine/core'
import { useState } from 'react'
import type { Preset } from '../../../../src/llm/protocol.ts'
import { isSame, listAt, recordAt, schemaAt, useConfig, useConfigSchema, valueAt } from '../../api/config.ts'
import { useAction } from '../../api/hooks.ts'
import { Problem, Success } from '../../components/layout.tsx'
import type { FieldProps } from '../../form/field.ts'
import { TextField } from '../../form/inputs.tsx'
import { DraftFields } from '../../form/settings-form.tsx'
import { mayLeave, useUnsaved } from '../../form/unsaved.ts'
import { useDraft } from '../../form/use-draft.ts'

const PROVIDERS = ['models', 'providers']

/** The host lists its ready-made connections in the schema of `protocol`. */
function usePresets(): Preset[] {
  return listAt(schemaAt(useConfigSchema().data ?? {}, [...PROVIDERS, '*', 'protocol']), ['presets'])
}

const isForWeb = ({ model }: Preset) => model === undefined

/** The preset of a web service that has no connection yet. */
export function useUnconnected(service: unknown): Preset | undefined {
  const connections = Object.values(recordAt(useConfig().data?.values, PROVIDERS))
  const preset = usePresets().find((each) => isForWeb(each) && each.protocol === service)
  return connections.some((each) => valueAt(each, ['protocol']) === service) ? undefined : preset
}

interface NewProviderProps {
  /** Every preset of a kind, or just this one. */
  offer: 'model' | 'web' | Preset
  onSaved(): void
}

/** Adds a connection to a model provider, or to a web service, starting from a preset. */
export function NewProvider({ offer, onSaved }: NewProviderProps) {
  const taken = recordAt(useConfig().data?.values, PROVIDERS)
  const presets = usePresets()
  const offered = typeof offer === 'string' ? presets.filter((each) => isForWeb(each) === (offer === 'web')) : [offer]
  const [chosen, setChosen] = useState<string>()
  const preset = offered.find(({ name }) => name === chosen) ?? offered[0]
  if (!preset) return null
  // A web service uses one connection, so a second key for it replaces the first.
  const existing = Object.keys(taken).find(
    (key) => isForWeb(preset) && valueAt(taken, [key, 'protocol']) === preset.protocol,
  )
  let name = preset.name
  for (let number = 2; name in taken; number++) name = `${preset.name}${number}`

  return (
    <Stack>
      {offered.length > 1 && (
        <Chip.Group value={preset.name} onChange={(key) => mayLeave() && setChosen(String(key))}>
          <Group gap="xs" role="radiogroup" aria-label="服务商">
            {offered.map((each) => (
              <Chip key={each.name} value={each.name}>
                {each.label}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      )}
      <ProviderForm
        key={existing ?? name}
        name={existing ?? name}
        preset={existing ? undefined : preset}
        onSaved={onSaved}
      />
    </Stack>
  )
}

const RequiredField = ({ caption, ...field }: FieldProps) => (
  <TextField {...field} caption={{ label: caption.label, withAsterisk: true }} />
)

/** With a preset the connection is new, and its model joins the chat models. */
export function ProviderForm({ name, preset, onSaved }: { name: string; preset?: Preset; onSaved(): void }) {
  const chatModels = listAt<string>(useConfig().data?.values, ['models', 'chat'])
  const draft = useDraft(
    [...PROVIDERS, name],
    preset && { protocol: preset.protocol, base_url: preset.base_url || undefined, options: preset.options },
  )
  const inUse = chatModels.find((each) => each.startsWith(`${name}/`))?.slice(name.length + 1)
  const [model, setModel] = useState(preset?.model ?? inUse ?? '')
  const check = useAction('POST /checks/model', { quiet: true })
  const { protocol, base_url } = recordAt(draft.value, [])
  const hasModels = !usePresets().some((each) => each.protocol === protocol && isForWeb(each))
  const fullName = `${name}/${model.trim()}`
  // Left blank, the key would go to the protocol's own address, which is another company's.
  const needsAddress = preset?.base_url !== undefined
  const isIncomplete = (needsAddress && !base_url) || (preset?.model !== undefined && !model.trim())
  const isRenamed = !preset && inUse !== undefined && model.trim() !== '' && !chatModels.includes(fullName)
  const listing =
    preset?.model !== undefined
      ? [{ path: ['models', 'chat'], value: [...chatModels, fullName] }]
      : isRenamed
        ? [{ path: ['models', 'chat', chatModels.indexOf(`${name}/${inUse}`)], value: fullName }]
        : []
  useUnsaved(preset ? model !== (preset.model ?? '') : isRenamed)
  const trial = { edits: draft.edits, model: fullName }
  const tested = isSame(check.variables, trial) ? check : undefined

  return (
    <Stack>
      <DraftFields
        draft={draft}
        only={preset ? ['api_key', 'base_url'] : undefined}
        inputs={needsAddress ? { base_url: RequiredField } : undefined}
      />
      {hasModels && (
        <TextInput
          label={preset || inUse ? '模型名' : '用来测试的模型名'}
          description="以服务商的文档为准，要支持工具调用"
          value={model}
          onChange={(event) => {
            setModel(event.currentTarget.value)
            draft.forgetProblem()
          }}
        />
      )}
      <Success>{tested?.data}</Success>
      <Problem>{draft.problem ?? tested?.error?.message}</Problem>
      <Group justify="flex-end" gap="xs">
        {hasModels && (
          <Button
            variant="default"
            disabled={isIncomplete || !model.trim()}
            loading={check.isPending}
            onClick={() => check.mutate(trial)}
          >
            测试工具调用
          </Button>
        )}
        <Button
          disabled={isIncomplete || (draft.edits.length === 0 && !isRenamed)}
          loading={draft.isSaving}
          onClick={async () => (await draft.save(listing)) && onSaved()}
        >
          保存
        </Button>
      </Group>
    </Stack>
  )
}
