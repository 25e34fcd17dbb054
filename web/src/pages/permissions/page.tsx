import { Anchor, Select, Tabs } from '@mantine/core'
import { Users } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import { useGroups } from '../../api/names.ts'
import { Empty, Page, Section } from '../../components/layout.tsx'
import { SettingsForm } from '../../form/settings-form.tsx'
import { mayLeave } from '../../form/unsaved.ts'
import { Grants } from './grants.tsx'
import { Person } from './person.tsx'
import { Rules } from './rules.tsx'

const TABS = {
  查一个人: Person,
  按身份: Rules,
  单独准许: Grants,
  额度: ({ group }: { group: string }) => (
    <SettingsForm path={['groups', group]} only={['daily_tokens', 'hourly_messages']} />
  ),
}

export default function Permissions() {
  const { configured } = useGroups()
  const [picked, setPicked] = useState<string | null>(null)
  const [tab, setTab] = useState<string | null>('查一个人')
  const group = picked ?? configured[0]?.value
  const picker = group && (
    <Select
      aria-label="群"
      searchable
      allowDeselect={false}
      data={configured}
      value={group}
      onChange={(id) => mayLeave() && setPicked(id)}
    />
  )
  return (
    <Page title="权限" description="每次调用都按说话人的身份检查，模型说了不算。">
      <Section title="群里的权限" actions={picker}>
        {group ? (
          <Tabs value={tab} onChange={(next) => next !== tab && mayLeave() && setTab(next)} keepMounted={false}>
            <Tabs.List mb="md">
              {Object.keys(TABS).map((label) => (
                <Tabs.Tab key={label} value={label} px="sm">
                  {label}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {Object.entries(TABS).map(([label, Content]) => (
              <Tabs.Panel key={label} value={label}>
                <Content key={group} group={group} />
              </Tabs.Panel>
            ))}
          </Tabs>
        ) : (
          <Empty icon={Users} title="还没有启用任何群">
            <Anchor component={Link} href="/groups" inherit>
              先去启用一个
            </Anchor>
          </Empty>
        )}
      </Section>
      <Section title="身份" description="在所有的群和私聊里都有效。">
        <SettingsForm path={[]} only={['owners', 'admins', 'blocked']} />
      </Section>
      <Section title="每天的额度" description="主人不受限。">
        <SettingsForm
          path={['models']}
          only={['daily_turns_per_user', 'daily_tokens_per_user', 'daily_tokens_per_group', 'user_quotas']}
        />
      </Section>
    </Page>
  )
}
