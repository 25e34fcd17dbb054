import { Badge, Group } from '@mantine/core'
import { Cpu } from 'lucide-react'
import { useState } from 'react'
import { type Edit, listAt, recordAt, useConfig, useSave, valueAt } from '../../api/config.ts'
import { useStatus } from '../../api/status.ts'
import { AddButton, RowButton } from '../../components/buttons.tsx'
import { ConfirmButton } from '../../components/confirm.tsx'
import { Dialog } from '../../components/dialog.tsx'
import { Empty, Name, Note, Page, Row, Section } from '../../components/layout.tsx'
import { SettingsForm } from '../../form/settings-form.tsx'
import { PartRow } from '../overview/health.tsx'
import { Embeddings } from './embeddings.tsx'
import { NewProvider, ProviderForm } from './provider-form.tsx'

const LISTS = ['chat', 'vision', 'transcribe', 'speech', 'image', 'video', 'embedding']

function removal(values: unknown, name: string): Edit[] {
  const unlisted = LISTS.flatMap((list) => {
    const models = listAt<string>(values, ['models', list])
    const kept = models.filter((model) => !model.startsWith(`${name}/`))
    return kept.length < models.length ? { path: ['models', list], value: kept } : []
  })
  return [{ path: ['models', 'providers', name], value: undefined }, ...unlisted]
}

export default function Models() {
  const values = useConfig().data?.values
  const names = Object.keys(recordAt(values, ['models', 'providers']))
  const [dialog, setDialog] = useState<{ name?: string }>()
  const inUse = useStatus().models
  const remove = useSave('已删除')
  const close = () => setDialog(undefined)
  return (
    <Page
      title="模型"
      description="先添加服务商，再决定每件事用哪个模型。"
      actions={<AddButton onClick={() => setDialog({})}>添加服务商</AddButton>}
    >
      {inUse.length > 0 && (
        <Section title="状态" description="每个模型上一次请求的结果。">
          <div className="rows">
            {inUse.map((model) => (
              <PartRow key={model.name} kind="model" isLinked={false} {...model} />
            ))}
          </div>
        </Section>
      )}
      <Section title="服务商">
        {names.length === 0 && (
          <Empty icon={Cpu} title="还没有服务商">
            没有模型时，机器人只回应 # 开头的命令。
          </Empty>
        )}
        <div className="rows" hidden={names.length === 0}>
          {names.map((name) => {
            const {
              protocol,
              base_url = '官方地址',
              api_key,
              options,
              models,
            } = recordAt(values, ['models', 'providers', name])
            const actions = (
              <>
                <RowButton onClick={() => setDialog({ name })}>编辑和测试</RowButton>
                <ConfirmButton verb="删除" onConfirm={() => remove.mutate(removal(values, name))}>
                  {name} 的密钥会被删掉，它的模型也不再使用。
                </ConfirmButton>
              </>
            )
            return (
              <Row key={name} actions={actions}>
                <Group gap="xs">
                  <Name>{name}</Name>
                  <Badge>{String(protocol)}</Badge>
                  {!api_key && <Badge color="gray">没有密钥</Badge>}
                </Group>
                <Note>{String(base_url)}</Note>
                {Object.entries({ '': { options }, ...recordAt(models, []) }).map(([model, settings]) => {
                  const given = valueAt(settings, ['options'])
                  return (
                    given !== undefined && (
                      <Note key={model} size="xs" className="verbatim">
                        {model && `${model} 的`}请求参数：{JSON.stringify(given)}
                      </Note>
                    )
                  )
                })}
              </Row>
            )
          })}
        </div>
      </Section>
      <Section title="用途" description="每种用途可以写几个模型，前一个用不了时，自动换下一个。">
        <SettingsForm path={['models']} only={[...LISTS, 'voice', 'timeout_seconds']} omit={['embedding']} />
      </Section>
      <Embeddings />
      <Dialog opened={dialog !== undefined} onClose={close} title={dialog?.name ?? '添加服务商'}>
        {dialog &&
          (dialog.name ? (
            <ProviderForm name={dialog.name} onSaved={close} />
          ) : (
            <NewProvider offer="model" onSaved={close} />
          ))}
      </Dialog>
    </Page>
  )
}
