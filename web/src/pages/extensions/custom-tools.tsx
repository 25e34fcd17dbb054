import { Badge, Button, Card, Group, SegmentedControl, Stack, TextInput } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { Code } from 'lucide-react'
import { useState } from 'react'
import { api, type Output } from '../../api/client.ts'
import { useAction, useApi, useTask } from '../../api/hooks.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Empty, Loaded, Name, Note, Page, Problem, Row } from '../../components/layout.tsx'
import { type OpenFile, ToolEditor } from './tool-editor.tsx'

export default function CustomTools() {
  const files = useApi('GET /custom-tools', {}, { every: 2000 })
  const [opened, setOpened] = useState<OpenFile>()
  const [isAdding, dialog] = useDisclosure()
  const start = (starter: OpenFile) => {
    dialog.close()
    setOpened(starter)
  }
  return (
    <Page
      title="自定义工具"
      description="data/tools 里的文件，保存就生效。它们能做这台机器上的任何事，只放你信得过的代码。"
      actions={!opened && <AddButton onClick={dialog.open}>新建工具</AddButton>}
    >
      {opened ? (
        <ToolEditor
          opened={opened}
          status={files.data?.find(({ file }) => file === opened.file)}
          onClose={() => setOpened(undefined)}
        />
      ) : (
        <Loaded query={files}>
          {(data) => (
            <Card className="rows">
              {data.length === 0 && (
                <Empty icon={Code} title="还没有自定义工具">
                  十几行 JavaScript 就是一个工具。chatai-plugin 的工具文件可以直接用。
                </Empty>
              )}
              {data.map((status) => (
                <FileRow key={status.file} {...status} onOpen={setOpened} />
              ))}
            </Card>
          )}
        </Loaded>
      )}
      <Dialog opened={isAdding} onClose={dialog.close} title="新建工具" size="sm">
        <NewTool onStart={start} />
      </Dialog>
    </Page>
  )
}

function FileRow({
  file,
  tools,
  error,
  onOpen,
}: Output<'GET /custom-tools'>[number] & { onOpen(opened: OpenFile): void }) {
  const open = useTask(async () => onOpen({ file, ...(await api('GET /custom-tools/source', { file })) }))
  const remove = useAction('DELETE /custom-tools')
  const actions = (
    <>
      <RowButton onClick={() => open.mutate(undefined)}>编辑和试用</RowButton>
      <ConfirmButton verb="删除" onConfirm={() => remove.mutate({ file })}>
        {file} 会从磁盘上删掉。
      </ConfirmButton>
    </>
  )
  return (
    <Stack gap="xs">
      <Row actions={actions}>
        <Group gap="xs">
          <Name>{file}</Name>
          {error && <Badge color="red">{tools.length > 0 ? '仍在用上一个版本' : '没能加载'}</Badge>}
        </Group>
        {tools.map(({ name, description, replaces }) => (
          <Note key={name}>
            {name}：{description}
            {replaces && `（替换了内置的 ${replaces}）`}
          </Note>
        ))}
      </Row>
      <Problem>{error}</Problem>
    </Stack>
  )
}

function NewTool({ onStart }: { onStart(starter: OpenFile): void }) {
  const [name, setName] = useState('')
  const [language, setLanguage] = useState<'js' | 'ts'>('js')
  const start = useTask(async () => onStart(await api('GET /custom-tools/starter', { name, language })), {
    quiet: true,
  })
  return (
    <Stack>
      <TextInput
        data-autofocus
        label="工具名"
        placeholder="say_hello"
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <SegmentedControl
        data={[
          { value: 'js', label: 'JavaScript' },
          { value: 'ts', label: 'TypeScript' },
        ]}
        value={language}
        onChange={setLanguage}
      />
      <Problem>{start.error?.message}</Problem>
      <Button disabled={!name.trim()} onClick={() => start.mutate(undefined)}>
        开始写
      </Button>
    </Stack>
  )
}
