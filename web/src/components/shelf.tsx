import { Button, FileButton, Group, Image, Paper, SimpleGrid, Stack, Text } from '@mantine/core'
import { Upload } from 'lucide-react'
import { addressOf, api, type Input } from '../api/client.ts'
import { useAction, useApi, useTask } from '../api/hooks.ts'
import { ConfirmButton } from './confirm.tsx'
import { Loaded, Note, Problem, Row } from './layout.tsx'

const LARGEST_MB = 10

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '')
    reader.onerror = () => reject(new Error(`读不了 ${file.name}`))
    reader.readAsDataURL(file)
  })
}

type ShelfProps = Input<'GET /documents'> & { kind: 'documents' | 'stickers'; hint: string }

/** A folder of stickers or documents, to add to and delete from. */
export function Shelf({ kind, hint, ...shelf }: ShelfProps) {
  const files = useApi(`GET /${kind}`, shelf, { every: 3000 })
  const remove = useAction(`DELETE /${kind}`)
  const upload = useTask(
    async (chosen: File[]) => {
      for (const file of chosen) {
        if (file.size > LARGEST_MB * 2 ** 20)
          throw new Error(`${file.name} 超过了 ${LARGEST_MB} MB，请直接把它放进文件夹`)
        await api(`POST /${kind}`, { ...shelf, name: file.name, base64: await toBase64(file) })
      }
    },
    { done: '已上传' },
  )
  const removal = (name: string) => (
    <ConfirmButton verb="删除" onConfirm={() => remove.mutate({ ...shelf, name })}>
      {name} 会从磁盘上删掉。
    </ConfirmButton>
  )

  return (
    <Stack>
      <Group justify="space-between" gap="xs">
        <Note flex="1 1 12rem">{hint}</Note>
        {/* A new input each time, so that the same file can be chosen twice. */}
        <FileButton
          key={upload.submittedAt}
          multiple
          accept={kind === 'stickers' ? 'image/*' : undefined}
          onChange={upload.mutate}
        >
          {(props) => (
            <Button {...props} variant="default" leftSection={<Upload size={16} />} loading={upload.isPending}>
              上传
            </Button>
          )}
        </FileButton>
      </Group>
      <Loaded query={files}>
        {(data) =>
          kind === 'stickers' ? (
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
            <div className="rows" hidden={data.length === 0}>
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
