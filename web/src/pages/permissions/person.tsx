import { Alert, Group, NativeSelect, SegmentedControl, Stack, Text } from '@mantine/core'
import { UserSearch } from 'lucide-react'
import { useState } from 'react'
import type { Input, Output } from '../../api/client.ts'
import { useApi } from '../../api/hooks.ts'
import { Empty, Loaded, Name, Note, Row } from '../../components/layout.tsx'
import { SearchBox } from '../../components/search-box.tsx'
import { isQQNumber, PersonInput } from '../../form/finders.tsx'
import { count, RANKS, ROLES, toOptions } from '../../words.ts'

type Rank = Input<'GET /permissions/person'>['rank']

export function Person({ group }: { group: string }) {
  const [user, setUser] = useState('')
  const [rank, setRank] = useState<Rank>()
  const enabled = isQQNumber(user)
  const person = useApi('GET /permissions/person', { group: Number(group), user: Number(user), rank }, { enabled })
  return (
    <Stack>
      <div className="fields">
        <PersonInput label="查谁" group={group} value={user} onChange={setUser} />
        <NativeSelect
          label="他在群里的身份"
          data={[{ value: '', label: '按 QQ 里实际的' }, ...toOptions(RANKS)]}
          onChange={({ currentTarget }) => setRank((currentTarget.value || undefined) as Rank)}
        />
      </div>
      {enabled ? (
        <Loaded query={person}>{(data) => <Abilities {...data} />}</Loaded>
      ) : (
        <Empty icon={UserSearch} title="这个人在这里能做什么？">
          输入一个人，看他能用哪些工具，以及为什么。
        </Empty>
      )}
    </Stack>
  )
}

function Abilities({
  name,
  groupRole,
  role,
  isServed,
  isBlocked,
  overQuota,
  today,
  limits,
  tools,
}: Output<'GET /permissions/person'>) {
  const [side, setSide] = useState('allowed')
  const [query, setQuery] = useState('')
  const allowed = tools.filter(({ isAllowed }) => isAllowed).length
  const shown = tools.filter(
    (tool) => tool.isAllowed === (side === 'allowed') && `${tool.name} ${tool.description}`.includes(query),
  )
  const outOf = (limit: number) => (limit > 0 && role !== 'owner' ? `（上限 ${count(limit)}）` : '')
  return (
    <>
      <Alert role="status" color={isServed && !isBlocked && !overQuota ? 'indigo' : 'yellow'}>
        {name ? `${name} 是` : '没能在群里查到这个人，假定他是'}
        {RANKS[groupRole]}，权限是“{ROLES[role]}”一级。今天对话 {today.turns} 轮{outOf(limits.userTurns)}，用了{' '}
        {count(today.input + today.output)} token，计入额度的是 {count(today.charged)}
        {outOf(limits.userTokens)}，因为命中缓存的只算一成。{overQuota && '额度用完了，今天机器人不会再回应他。'}
        {isBlocked && '他已被屏蔽，机器人不理会他。'}
        {!isServed && '这个群没有启用，下面是启用后的情形。'}
      </Alert>
      <Group gap="xs">
        <SegmentedControl
          data={[
            { value: 'allowed', label: `能用 ${allowed}` },
            { value: 'refused', label: `不能用 ${tools.length - allowed}` },
          ]}
          value={side}
          onChange={setSide}
        />
        <SearchBox flex="1 1 10rem" hint="筛选工具" onSearch={setQuery} />
      </Group>
      <div className="rows">
        {shown.map((tool) => (
          <Row key={tool.name} actions={<Text size="xs">{tool.why}</Text>}>
            <Name>{tool.name}</Name>
            <Note size="xs" lineClamp={1}>
              {tool.description}
            </Note>
          </Row>
        ))}
      </div>
    </>
  )
}
