import { Drawer, Modal, type ModalProps } from '@mantine/core'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { queryClient } from '../api/hooks.ts'
import { DialogDrafts, type Drafts, mayLeave, useUnsaved } from '../form/unsaved.ts'

type DialogProps = Pick<ModalProps, 'opened' | 'onClose' | 'title' | 'size' | 'centered' | 'zIndex' | 'children'> & {
  /** It slides in from the edge. */
  isSide?: boolean
}

/** Esc reaches every open dialog, and only the last of them may answer. */
const opening: Drafts[] = []

/** Every dialog of the panel. It asks before Esc or its close button drops a draft inside it. */
export function Dialog({ isSide, opened, onClose, children, ...rest }: DialogProps) {
  const [drafts] = useState<Drafts>(() => new Set())
  useEffect(() => {
    if (!opened) return
    opening.push(drafts)
    return () => void opening.splice(opening.indexOf(drafts), 1)
  }, [opened, drafts])
  const close = () => opening.at(-1) === drafts && mayLeave(drafts) && onClose()
  const Frame = isSide ? Drawer : Modal
  return (
    <DialogDrafts value={drafts}>
      <Frame closeOnClickOutside={false} opened={opened} onClose={close} {...rest}>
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
