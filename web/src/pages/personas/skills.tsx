import { Badge, Group, Stack, Text, Textarea } from '@mantine/core'
import { BookOpen } from 'lucide-react'
import { useState } from 'react'
import { api } from '../../api/client.ts'
import { useAction, useApi } from '../../api/hooks.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Folded } from '../../components/folded.tsx'
import { Empty, Loaded, Name, Note, Problem, Row } from '../../components/layout.tsx'
import { Verbatim } from '../../components/output.tsx'
import { Uploader } from '../../components/uploader.tsx'
import type { FieldProps } from '../../form/field.ts'
import { RecordForm } from '../../form/record-form.tsx'

const NEW_SKILL = {
  type: 'object',
  required: ['name', 'description', 'instructions'],
  properties: {
    name: { type: 'string', description: '名字' },
    description: { type: 'string', description: '什么时候用；模型靠这一句决定要不要读它' },
    triggers: { type: 'array', items: { type: 'string' }, description: '触发词；消息里有这些词时，优先推荐它' },
    instructions: { type: 'string', description: '做法；写给模型看，可以用 Markdown' },
  },
}

const Instructions = ({ caption, value = '', onChange }: FieldProps) => (
  <Textarea
    {...caption}
    className="wide"
    autosize
    minRows={8}
    maxRows={20}
    value={String(value)}
    onChange={(event) => onChange(event.currentTarget.value)}
  />
)

export function Skills() {
  const [isAdding, setAdding] = useState(false)
  const [viewed, setViewed] = useState<string>()
  const remove = useAction('DELETE /skills', { done: '已删除' })
  const removal = (id: string) => (
    <ConfirmButton verb="删除" onConfirm={() => remove.mutate({ id })}>
      data/skills/{id} 和里面的文件都会从磁盘上删掉。
    </ConfirmButton>
  )
  return (
    <>
      <Uploader
        hint="可以上传 SKILL.md，或整个技能文件夹的 zip 压缩包。"
        send={(file) => api('POST /skills/upload', file)}
      >
        <AddButton variant="default" onClick={() => setAdding(true)}>
          新建技能
        </AddButton>
      </Uploader>
      <Loaded query={useApi('GET /skills', {})}>
        {({ skills, broken }) => (
          <div className="rows">
            {skills.length + broken.length === 0 && (
              <Empty icon={BookOpen} title="还没有技能">
                新建或上传一个，它立刻就能用。
              </Empty>
            )}
            {broken.map(({ id, problem }) => (
              <Row key={id} actions={removal(id)}>
                <Problem>{problem}</Problem>
              </Row>
            ))}
            {skills.map(({ id, name, description, isPinned }) => (
              <Row
                key={id}
                actions={
                  <>
                    <RowButton onClick={() => setViewed(name)}>查看</RowButton>
                    {removal(id)}
                  </>
                }
              >
                <Group gap="xs">
                  <Name>{name}</Name>
                  {isPinned && <Badge>每轮都加载</Badge>}
                </Group>
                <Text size="sm">{description}</Text>
              </Row>
            ))}
          </div>
        )}
      </Loaded>
      <Dialog opened={isAdding} onClose={() => setAdding(false)} title="新建技能">
        <RecordForm
          schema={NEW_SKILL}
          inputs={{ instructions: Instructions }}
          initial={{ name: '', description: '', instructions: '' }}
          save={(skill) => api('POST /skills', skill)}
          onClose={() => setAdding(false)}
        />
      </Dialog>
      <Dialog isSide opened={viewed !== undefined} onClose={() => setViewed(undefined)} title={viewed}>
        {viewed && <Details name={viewed} />}
      </Dialog>
    </>
  )
}

function Details({ name }: { name: string }) {
  return (
    <Loaded query={useApi('GET /skills/details', { name })}>
      {({ description, instructions, triggers, allowedTools, disallowedTools, files }) => (
        <Stack gap="sm">
          <Text size="sm">{description}</Text>
          {Object.entries({ 触发词: triggers, 只用这些工具: allowedTools, 不用这些工具: disallowedTools }).map(
            ([label, list]) =>
              list.length > 0 && (
                <Note key={label}>
                  {label}：{list.join('、')}
                </Note>
              ),
          )}
          <Verbatim height={480}>{instructions}</Verbatim>
          {files.map(({ path }) => (
            <Folded key={path} label={path}>
              <FileText name={name} path={path} />
            </Folded>
          ))}
        </Stack>
      )}
    </Loaded>
  )
}

function FileText(file: { name: string; path: string }) {
  return <Loaded query={useApi('GET /skills/file', file)}>{(text) => <Verbatim>{text}</Verbatim>}</Loaded>
}
