import { Badge, Button, Select, Stack, TextInput } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { useState } from 'react'
import { useAction, useApi } from '../../api/hooks.ts'
import { AddButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Loaded, Page, Problem, Section } from '../../components/layout.tsx'
import { mayLeave } from '../../form/unsaved.ts'
import { PersonaEditor } from './editor.tsx'

export default function Personas() {
  const personas = useApi('GET /personas', {}).data ?? []
  const [id, setId] = useState('default')
  const stored = useApi('GET /personas/fields', { id })
  const remove = useAction('DELETE /personas')
  const [isAdding, dialog] = useDisclosure()
  const persona = personas.find((each) => each.id === id)
  const choices = personas.map((each) => ({ value: each.id, label: `${each.name}（${each.id}）` }))
  const actions = (
    <>
      <Select
        aria-label="角色"
        allowDeselect={false}
        data={choices}
        value={id}
        onChange={(next) => mayLeave() && setId(next ?? id)}
      />
      <AddButton onClick={() => mayLeave() && dialog.open()}>新建角色</AddButton>
    </>
  )
  const status = (
    <>
      {persona?.isInUse && <Badge color="green">使用中</Badge>}
      {!persona?.isInUse && id !== 'default' && (
        <ConfirmButton verb="删除角色" onConfirm={() => remove.mutate({ id }, { onSuccess: () => setId('default') })}>
          {persona?.name ?? id} 的设定、表情和资料都会从磁盘上删掉。
        </ConfirmButton>
      )}
    </>
  )

  return (
    <Page title="角色" description="机器人是谁、怎么说话。每个群可以用不同的角色。" actions={actions}>
      <Section title={persona?.name ?? id} actions={status}>
        <Problem>{persona?.problem}</Problem>
        <Loaded query={stored}>{(data) => <PersonaEditor key={id} id={id} stored={data} />}</Loaded>
      </Section>
      <Dialog opened={isAdding} onClose={dialog.close} title="新建角色" size="sm">
        <NewPersona
          onCreated={(created) => {
            setId(created)
            dialog.close()
          }}
        />
      </Dialog>
    </Page>
  )
}

function NewPersona({ onCreated }: { onCreated(id: string): void }) {
  const [name, setName] = useState('')
  const create = useAction('POST /personas', { quiet: true })
  const id = name.trim().replace(/[^\p{L}\p{N}_-]+/gu, '-')
  return (
    <Stack>
      <TextInput
        data-autofocus
        label="名字"
        description="从内置角色的设定开始，再改成你要的样子"
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <Problem>{create.error?.message}</Problem>
      <Button
        disabled={!id}
        loading={create.isPending}
        onClick={() => create.mutate({ id, name }, { onSuccess: () => onCreated(id) })}
      >
        新建
      </Button>
    </Stack>
  )
}
