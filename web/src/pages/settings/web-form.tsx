import { Button, Fieldset, Group, Stack, Switch, TextInput } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { useState } from 'react'
import { valueAt } from '../../api/config.ts'
import { useAction } from '../../api/hooks.ts'
import { Dialog } from '../../components/dialog.tsx'
import { Folded } from '../../components/folded.tsx'
import { TrialResult } from '../../components/tool-trial.tsx'
import { DraftFields, SaveBar } from '../../form/settings-form.tsx'
import { useDraft } from '../../form/use-draft.ts'
import { NewProvider, useUnconnected } from './provider-form.tsx'

/** Each section has a tool of its own name. */
const SECTIONS = {
  web_search: { allow: '允许搜索网页', parameter: 'query', sample: '今天的新闻', test: '测试搜索' },
  web_read: { allow: '允许读取网页', parameter: 'url', sample: 'https://example.com', test: '测试读取' },
}

export function WebForm({ section }: { section: keyof typeof SECTIONS }) {
  const { allow, parameter, sample, test } = SECTIONS[section]
  const draft = useDraft([section])
  const [input, setInput] = useState(sample)
  const trial = useAction('POST /tools/test')
  const isOn = draft.value !== null
  const isDirty = draft.edits.length > 0
  const [whileOn, setWhileOn] = useState<unknown>({})
  const provider = valueAt(draft.value, ['provider'])
  const unconnected = useUnconnected(provider)
  const [testedWith, setTestedWith] = useState<unknown>()
  const toggle = () => {
    if (isOn) setWhileOn(draft.value)
    draft.change(isOn ? null : whileOn)
  }
  const tryIt = async () => {
    if (isDirty && !(await draft.save())) return
    setTestedWith(provider)
    trial.mutate({ toolName: section, arguments: { [parameter]: input } })
  }
  return (
    <Stack>
      <Switch label={allow} checked={isOn} onChange={toggle} />
      {isOn && <DraftFields draft={draft} only={['provider']} />}
      {unconnected && (
        <Fieldset legend={`连接 ${unconnected.label}`} bg="transparent">
          <NewProvider offer={unconnected} onSaved={() => draft.save()} />
        </Fieldset>
      )}
      {isOn && !unconnected && (
        <>
          <Folded label="更多选项">
            <DraftFields draft={draft} omit={['provider']} />
          </Folded>
          <Group gap="xs" wrap="nowrap">
            <TextInput
              flex={1}
              aria-label={`${test}用的内容`}
              value={input}
              onChange={(event) => setInput(event.currentTarget.value)}
            />
            <Button variant="default" loading={trial.isPending} onClick={tryIt}>
              {isDirty ? `保存并${test}` : test}
            </Button>
          </Group>
          {trial.data && testedWith === provider && <TrialResult {...trial.data} />}
        </>
      )}
      {isDirty && !unconnected && <SaveBar draft={draft} />}
    </Stack>
  )
}

export function AddWebKey() {
  const [isOpen, dialog] = useDisclosure()
  return (
    <>
      <Button variant="default" onClick={dialog.open}>
        添加或更换密钥
      </Button>
      <Dialog opened={isOpen} onClose={dialog.close} title="网页服务的密钥">
        <NewProvider offer="web" onSaved={dialog.close} />
      </Dialog>
    </>
  )
}
