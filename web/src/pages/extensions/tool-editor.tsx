import { Alert, Button, Divider, Group, Stack, Text } from '@mantine/core'
import { lazy, Suspense, useState } from 'react'
import type { Output } from '../../api/client.ts'
import { announce, useAction } from '../../api/hooks.ts'
import { ConfirmDialog } from '../../components/confirm.tsx'
import { Name, Note, Problem, Section, Waiting } from '../../components/layout.tsx'
import { EffectBadge, Verbatim } from '../../components/output.tsx'
import { ToolTrial } from '../../components/tool-trial.tsx'
import { useUnsaved } from '../../form/unsaved.ts'

const CodeEditor = lazy(() => import('../../components/code-editor.tsx'))

export interface OpenFile {
  file: string
  source: string
  /** Absent until it is first saved. */
  revision?: string
  isEditable?: boolean
}

interface ToolEditorProps {
  opened: OpenFile
  status: Output<'GET /custom-tools'>[number] | undefined
  onClose(): void
}

export function ToolEditor({ opened: { file, isEditable = true, ...initial }, status, onClose }: ToolEditorProps) {
  const [source, setSource] = useState(initial.source)
  const [saved, setSaved] = useState(initial)
  const saving = useAction('PUT /custom-tools/source', { quiet: true })
  const isDirty = source !== saved.source || !saved.revision
  const save = (asksFirst = true) =>
    saving.mutate(
      { file, source, revision: saved.revision, asksFirst },
      {
        onSuccess({ revision }) {
          if (!revision) return
          setSaved({ source, revision })
          announce('已保存并生效')
        },
      },
    )
  const wouldReplace = saving.data?.wouldReplace
  useUnsaved(isDirty)
  const actions = (
    <>
      <Button variant="default" onClick={onClose}>
        {isDirty ? '放弃修改' : '返回'}
      </Button>
      <Button disabled={!isDirty} loading={saving.isPending} onClick={() => save()}>
        保存
      </Button>
    </>
  )

  return (
    <>
      <Section title={file} description="加载不了的版本不会被保存。" actions={actions}>
        {!isEditable && (
          <Alert color="yellow">这个文件里写着配置中的一个密钥，它显示为 ***，所以不能在这里修改。</Alert>
        )}
        <Suspense fallback={<Waiting />}>
          <CodeEditor source={source} readOnly={!isEditable} onChange={setSource} onSave={() => save()} />
        </Suspense>
        <Problem>{saving.error?.message ?? status?.error}</Problem>
      </Section>
      {wouldReplace && (
        <ConfirmDialog verb="替换" onConfirm={() => save(false)} onClose={saving.reset}>
          已经有叫 {wouldReplace.join('、')} 的内置工具。保存后，机器人改用你写的这个；不想这样，就换个名字。
        </ConfirmDialog>
      )}
      {status && status.tools.length > 0 && (
        <Section title="试用">
          {status.tools.map(({ name, description, effect }) => (
            <Stack key={`${name} ${saved.revision}`} gap="xs">
              <Group gap="xs">
                <Name>{name}</Name>
                <EffectBadge effect={effect} />
                <Note>{description}</Note>
              </Group>
              <ToolTrial name={name} effect={effect} />
              <Divider />
            </Stack>
          ))}
          <Text size="sm" fw={500}>
            console 的输出
          </Text>
          {status.output.length > 0 ? <Verbatim>{status.output.join('\n')}</Verbatim> : <Note>还没有输出。</Note>}
        </Section>
      )}
    </>
  )
}
