import { Button, Stack } from '@mantine/core'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

/** What most people never need. It is not built until it is opened, and then stays, with any draft in it. */
export function Folded({ label, children }: { label: string; children: ReactNode }) {
  const [isOpen, setOpen] = useState<boolean>()
  const Chevron = isOpen ? ChevronDown : ChevronRight
  return (
    <Stack gap="xs">
      <Button
        size="compact-sm"
        variant="subtle"
        color="gray"
        mr="auto"
        fw={400}
        aria-expanded={isOpen === true}
        leftSection={<Chevron size={14} />}
        onClick={() => setOpen(!isOpen)}
      >
        {label}
      </Button>
      {isOpen !== undefined && (
        <Stack gap="xs" display={isOpen ? undefined : 'none'}>
          {children}
        </Stack>
      )}
    </Stack>
  )
}
