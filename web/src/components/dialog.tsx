import { Drawer, Modal, type ModalProps } from '@mantine/core'
import { useState } from 'react'
import { DialogDrafts, mayLeave } from '../form/unsaved.ts'

type DialogProps = Pick<ModalProps, 'opened' | 'onClose' | 'title' | 'size' | 'children'> & {
  /** It slides in from the edge. */
  isSide?: boolean
}

/** A dialog that asks before Esc or its close button drops a draft inside it. */
export function Dialog({ isSide, onClose, ...rest }: DialogProps) {
  const [drafts] = useState(() => new Set<object>())
  const Frame = isSide ? Drawer : Modal
  return (
    <DialogDrafts value={drafts}>
      <Frame closeOnClickOutside={false} onClose={() => mayLeave(drafts) && onClose()} {...rest} />
    </DialogDrafts>
  )
}
