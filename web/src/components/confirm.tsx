import { Button, Group, Text } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { Dialog } from './dialog.tsx'

interface QuestionProps {
  /** The button's word, such as 删除. */
  verb: string
  children: ReactNode
  onConfirm(): void
}

export function ConfirmDialog({ verb, children, onConfirm, onClose }: QuestionProps & { onClose(): void }) {
  const confirm = () => {
    onClose()
    onConfirm()
  }
  return (
    <Dialog opened onClose={onClose} title={`确定${verb}吗？`} size="sm" centered zIndex={250}>
      <Text size="sm" lineClamp={8} className="verbatim">
        {children}
      </Text>
      <Group justify="flex-end" mt="lg">
        <Button variant="default" onClick={onClose} data-autofocus>
          返回
        </Button>
        <Button color="red" onClick={confirm}>
          {verb}
        </Button>
      </Group>
    </Dialog>
  )
}

/** A button for what cannot be taken back. */
export function ConfirmButton(question: QuestionProps) {
  const [isAsking, setAsking] = useState(false)
  return (
    <>
      <Button size="xs" variant="subtle" color="red" onClick={() => setAsking(true)}>
        {question.verb}
      </Button>
      {isAsking && <ConfirmDialog {...question} onClose={() => setAsking(false)} />}
    </>
  )
}
