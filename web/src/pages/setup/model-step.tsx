import { Divider, Text } from '@mantine/core'
import { listAt, useConfig } from '../../api/config.ts'
import { Folded } from '../../components/folded.tsx'
import { NewProvider, ProviderForm } from '../settings/provider-form.tsx'

/** Whoever comes back to this step comes to mend the model that they saved, so that one is shown first. */
export default function ModelStep({ onSaved }: { onSaved(): void }) {
  const [model] = listAt<string>(useConfig().data?.values, ['models', 'chat'])
  if (!model) return <NewProvider offer="model" onSaved={onSaved} />
  return (
    <>
      <Text size="sm">现在用的是 {model}。</Text>
      <ProviderForm name={model.split('/')[0] ?? ''} onSaved={onSaved} />
      <Divider />
      <Folded label="再添加一个作为备用">
        <NewProvider offer="model" onSaved={onSaved} />
      </Folded>
    </>
  )
}
