import { Group, SegmentedControl } from '@mantine/core'
import { Fragment, type ReactNode, useLayoutEffect, useState } from 'react'
import { chosen } from '../api/client.ts'
import { queryClient } from '../api/hooks.ts'
import { useStatus } from '../api/status.ts'
import { Note } from '../components/layout.tsx'

const OF_THE_HOST: unknown[] = ['GET /status', 'GET /config', 'GET /config/schema']

function lookAtPlayground(isPlayground: boolean): void {
  if (chosen.isPlayground === isPlayground) return
  chosen.isPlayground = isPlayground
  queryClient.removeQueries({ predicate: ({ queryKey }) => !OF_THE_HOST.includes(queryKey[0]) })
}

/** Lets a page of stored data show the playground's, which is kept apart, for as long as that page is open. */
export function PlaygroundData({ children }: { children: ReactNode }) {
  const { hasPlayground } = useStatus()
  const [source, setSource] = useState('real')
  // Before the next page asks for anything: a form must never be offered the simulator's groups.
  useLayoutEffect(() => () => lookAtPlayground(false), [])
  return (
    <>
      {(hasPlayground || source === 'playground') && (
        <Group maw={1160} mx="auto" mb="md" gap="xs">
          <SegmentedControl
            size="xs"
            aria-label="看谁的数据"
            data={[
              { value: 'real', label: '账号的' },
              { value: 'playground', label: '演练场的' },
            ]}
            value={source}
            onChange={(next) => {
              lookAtPlayground(next === 'playground')
              setSource(next)
            }}
          />
          <Note size="xs">演练场的数据另外存放，重新开始时清空。</Note>
        </Group>
      )}
      <Fragment key={source}>{children}</Fragment>
    </>
  )
}
