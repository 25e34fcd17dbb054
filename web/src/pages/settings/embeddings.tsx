import { Button } from '@mantine/core'
import { isSame, listAt } from '../../api/config.ts'
import { useAction } from '../../api/hooks.ts'
import { Problem, Section, Success } from '../../components/layout.tsx'
import { DraftFields, SaveBar } from '../../form/settings-form.tsx'
import { useDraft } from '../../form/use-draft.ts'

export function Embeddings() {
  const draft = useDraft(['models'])
  const check = useAction('POST /checks/embedding', { quiet: true })
  const models = listAt<string>(draft.value, ['embedding'])
  const trial = { edits: [{ path: ['models', 'embedding'], value: models }] }
  const tested = isSame(check.variables, trial) ? check : undefined
  return (
    <Section
      title="按意思搜索"
      description="有了向量模型，搜“聚餐”也能找到“搓一顿”。聊天记录、记忆和资料的文字会发给它的服务商；不填就只按字面搜。"
    >
      <DraftFields draft={draft} only={['embedding']} />
      <Success>{tested?.data}</Success>
      <Problem>{tested?.error?.message}</Problem>
      <SaveBar draft={draft}>
        <Button
          variant="default"
          disabled={models.length === 0}
          loading={check.isPending}
          onClick={() => check.mutate(trial)}
        >
          测试向量模型
        </Button>
      </SaveBar>
    </Section>
  )
}
