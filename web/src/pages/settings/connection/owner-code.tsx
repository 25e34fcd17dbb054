import { Button, Group, Stack } from '@mantine/core'
import { useEffect } from 'react'
import { refresh, useApi, useOnce } from '../../../api/hooks.ts'
import { Note, Problem, Success } from '../../../components/layout.tsx'
import { Copyable } from '../../../components/output.tsx'

/** The one-time line that makes its sender an owner. It notices when that has happened. */
export function OwnerCode() {
  const issued = useOnce('POST /binding/code', {})
  const { code = '', command = '' } = issued.data ?? {}
  const state = useApi('POST /binding/code/poll', { code }, { enabled: code !== '', every: 1000 }).data?.state
  useEffect(() => {
    if (state === 'used') void refresh()
  }, [state])

  if (state === 'used' || state === 'expired') {
    return (
      <Stack gap="xs">
        {state === 'used' ? <Success>绑定成功，发这一行的人已经是主人了。</Success> : <Note>绑定码过期了。</Note>}
        <Group>
          <Button size="xs" variant="default" onClick={() => issued.refetch()}>
            再要一个绑定码
          </Button>
        </Group>
      </Stack>
    )
  }
  return (
    <Stack gap={4}>
      <Problem>{issued.error?.message}</Problem>
      <Copyable label="用你自己的 QQ 私聊机器人，或在群里 @ 它，发这一行">{command}</Copyable>
      <Note size="xs">谁发谁就是主人，别给别人看。一小时内有效，只能用一次。</Note>
    </Stack>
  )
}
