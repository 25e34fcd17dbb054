import { Select } from '@mantine/core'
import { useState } from 'react'
import { useGroups } from '../../api/names.ts'
import { Page, Section } from '../../components/layout.tsx'
import { Shelf } from '../../components/shelf.tsx'
import { Skills } from './skills.tsx'

export default function Library() {
  const [group, setGroup] = useState('')
  const audiences = [{ value: '', label: '所有会话' }, ...useGroups().configured]
  const picker = (
    <Select
      aria-label="给谁看的资料"
      allowDeselect={false}
      data={audiences}
      value={group}
      onChange={(id) => setGroup(id ?? '')}
    />
  )
  return (
    <Page title="资料和技能" description="模型需要时才去读，平时几乎不占 token。">
      <Section title="资料" actions={picker}>
        <Shelf
          key={group}
          kind="documents"
          group={Number(group) || undefined}
          hint="PDF、Word、Excel、PPT 或文本。会话里的人都能让机器人念出来，别放秘密。"
        />
      </Section>
      <Section title="技能" description="教模型怎么做某件事的说明。每个角色可以只用其中一些。">
        <Skills />
      </Section>
    </Page>
  )
}
