import { Drawer, Modal, type ModalProps } from '@mantine/core'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { queryClient } from '../api/hooks.ts'
import { DialogDrafts, type Drafts, mayLeave, useUnsaved } from '../form/unsaved.ts'

type DialogProps = Pick<ModalProps, 'opened' | 'onClose' | 'title' | 'size' | 'centered' | 'zIndex' | 'children'> & {
  /** It slides in from the edge. */
  isSide?: boolean
}

/** Closes each open dialog, the topmost last. The kit gives Esc to any one of them. */
const closers: (() => void)[] = []

/** Every dialog of the panel. It asks before Esc or its close button drops a draft inside it. */
export function Dialog({ isSide, opened, onClose, children, ...rest }: DialogProps) {
  const [drafts] = useState<Drafts>(() => new Set())
  const askAndClose = useEffectEvent(() => mayLeave(drafts) && onClose())
  useEffect(() => {
    if (!opened) return
    const close = () => askAndClose()
    closers.push(close)
    return () => void closers.splice(closers.indexOf(close), 1)
  }, [opened])
  const Frame = isSide ? Drawer : Modal
  return (
    <DialogDrafts value={drafts}>
      <Frame closeOnClickOutside={false} opened={opened} onClose={() => closers.at(-1)?.()} {...rest}>
        <TypedText isShown={opened}>{children}</TypedText>
      </Frame>
    </DialogDrafts>
  )
}

type TextField = HTMLInputElement | HTMLTextAreaElement

const TEXT_FIELDS = 'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=search])'

/** Counts whatever was typed inside as a draft until an action succeeds, so that no form has to remember to. */
function TypedText({ isShown, children }: { isShown: boolean; children: ReactNode }) {
  const earlier = useRef(new Map<TextField, string>()).current
  useUnsaved(
    () => isShown && [...earlier].some(([field, text]) => field.isConnected && ![text, ''].includes(field.value)),
  )
  useEffect(
    () =>
      queryClient.getMutationCache().subscribe((event) => {
        if (event.type !== 'updated' || event.action.type !== 'success') return
        for (const field of earlier.keys()) earlier.set(field, field.value)
      }),
    [earlier],
  )
  const note = (field: TextField) =>
    field.matches(TEXT_FIELDS) && !earlier.has(field) && earlier.set(field, field.value)
  return <div onFocusCapture={({ target }) => note(target as Element as TextField)}>{children}</div>
}
