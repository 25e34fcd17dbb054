import { Alert, Card, Center, EmptyState, Group, Loader, Stack, Text, Title } from '@mantine/core'
import { useDocumentTitle } from '@mantine/hooks'
import { CircleAlert, CircleCheck, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface Titled {
  title: string
  description?: ReactNode
  actions?: ReactNode
  children?: ReactNode
}

function Heading({ order, title, description, actions }: Titled & { order: 1 | 2 }) {
  return (
    <Stack gap={4}>
      <Group justify="space-between" gap="xs">
        <Title order={order} miw={0}>
          {title}
        </Title>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {description && <Note>{description}</Note>}
    </Stack>
  )
}

export function Page({ children, ...heading }: Titled) {
  useDocumentTitle(`${heading.title} · 百宝`)
  return (
    <Stack maw={1160} mx="auto">
      <Heading order={1} {...heading} />
      {children}
    </Stack>
  )
}

export function Section({ children, ...heading }: Titled) {
  return (
    <Card component="section">
      <Stack>
        <Heading order={2} {...heading} />
        {children}
      </Stack>
    </Card>
  )
}

export const Note = Text.withProps({ size: 'sm', c: 'dimmed' })

export const Name = Text.withProps({ size: 'sm', ff: 'monospace', fw: 600, className: 'verbatim' })

/** One entry of a list: what it is on the left, what can be done with it on the right. */
export function Row({ children, actions }: { children: ReactNode; actions?: ReactNode }) {
  return (
    <Group justify="space-between" gap="xs">
      <Stack gap={2} flex="1 1 13rem" miw={0}>
        {children}
      </Stack>
      <Group gap="xs" ml="auto">
        {actions}
      </Group>
    </Group>
  )
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return <EmptyState py="xl" size="sm" variant="light" icon={<Icon />} title={title} description={children} />
}

export function Problem({ children }: { children: ReactNode }) {
  if (!children) return null
  return (
    <Alert color="red" icon={<CircleAlert />} className="verbatim">
      {children}
    </Alert>
  )
}

export function Success({ children }: { children: ReactNode }) {
  if (!children) return null
  return (
    <Alert color="green" role="status" icon={<CircleCheck />} className="verbatim">
      {children}
    </Alert>
  )
}

export function Waiting() {
  return (
    <Center p="xl" role="status" aria-label="加载中">
      <Loader size="sm" />
    </Center>
  )
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null }
  children(data: Data): ReactNode
}

export function Loaded<Data>({ query: { data, error }, children }: LoadedProps<Data>) {
  if (data !== undefined) return children(data)
  return error ? <Problem>{error.message}</Problem> : <Waiting />
}
