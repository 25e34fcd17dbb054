import { Button, List } from '@mantine/core'
import type { ReactNode } from 'react'
import { isSame } from '../../../api/config.ts'
import { useAction } from '../../../api/hooks.ts'
import { Problem, Success } from '../../../components/layout.tsx'
import { SaveBar } from '../../../form/settings-form.tsx'
import type { Draft } from '../../../form/use-draft.ts'
import type { Place } from './protocols.ts'

export function Steps({ children }: { children: string[] }): ReactNode {
  return (
    <List type="ordered" size="sm" spacing={4} listStyleType="decimal" className="verbatim">
      {children.map((step) => (
        <List.Item key={step}>{step}</List.Item>
      ))}
    </List>
  )
}

interface TestAndSaveProps extends Place {
  draft: Draft
  canTest?: boolean
  onSaved(): void
}

/** Tests the entry as it is typed, without saving it. A result is shown only while it is of what is typed. */
export function TestAndSave({ protocol, index, draft, canTest = true, onSaved }: TestAndSaveProps) {
  const check = useAction('POST /checks/connection', { quiet: true })
  const tested = isSame(check.variables?.edits, draft.edits) ? check : undefined
  return (
    <>
      <Success>{tested?.data && `连上了：${tested.data}`}</Success>
      <Problem>{!draft.problem && tested?.error?.message}</Problem>
      <SaveBar draft={draft} onSaved={onSaved}>
        <Button
          variant="default"
          loading={check.isPending}
          disabled={!canTest}
          onClick={() => check.mutate({ protocol, edits: draft.edits, index })}
        >
          测试连接
        </Button>
      </SaveBar>
    </>
  )
}
