import { Image, Paper, SimpleGrid, Stack, Text } from '@mantine/core'
import { FolderOpen } from 'lucide-react'
import { addressOf, api, type Input } from '../api/client.ts'
import { useAction, useApi } from '../api/hooks.ts'
import { ConfirmButton } from './confirm.tsx'
import { Empty, Loaded, Note, Problem, Row } from './layout.tsx'
import { Uploader } from './uploader.tsx'

type ShelfProps = Input<'GET /documents'> & { kind: 'documents' | 'stickers'; hint: string }

/** A folder of stickers or documents, to add to and delete from. */
export function Shelf({ kind, hint, ...shelf }: ShelfProps) {
  const files = useApi(`GET /${kind}`, shelf, { every: 3000 })
  const remove = useAction(`DELETE /${kind}`)
  const removal = (name: string) => (
    <ConfirmButton verb="删除" onConfirm={() => remove.mutate({ ...shelf, name })}>
      {name} 会从磁盘上删掉。
    </ConfirmButton>
  )

  return (
    <Stack>
      <Uploader
        hint={hint}
        accept={kind === 'stickers' ? 'image/*' : undefined}
        send={(file) => api(`POST /${kind}`, { ...shelf, ...file })}
      />
      <Loaded query={files}>
        {(data) =>
          data.length === 0 ? (
            <Empty icon={FolderOpen} title={kind === 'stickers' ? '还没有表情' : '还没有资料'} />
          ) : kind === 'stickers' ? (
            <SimpleGrid cols={{ base: 3, md: 5 }} spacing="xs">
              {data.map(({ name, label }) => (
                <Paper key={name} withBorder p="xs" ta="center">
                  <Image
                    src={addressOf('GET /stickers/image', { ...shelf, name })}
                    alt=""
                    h={72}
                    fit="contain"
                    loading="lazy"
                  />
                  <Text size="xs" truncate my={4}>
                    {label}
                  </Text>
                  {removal(name)}
                </Paper>
              ))}
            </SimpleGrid>
          ) : (
            <div className="rows">
              {data.map(({ name, size, label, problem }) => (
                <Row key={name} actions={removal(name)}>
                  <Text size="sm">{name}</Text>
                  <Note size="xs">
                    {Math.ceil(size / 1024)} KB{!problem && ` · ${label}`}
                  </Note>
                  <Problem>{problem}</Problem>
                </Row>
              ))}
            </div>
          )
        }
      </Loaded>
    </Stack>
  )
}
