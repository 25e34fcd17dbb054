import { Anchor, Badge, Group, Text } from '@mantine/core'
import { Link } from 'wouter'
import { useGroups } from '../../api/names.ts'
import { type Status, useStatus } from '../../api/status.ts'
import { Folded } from '../../components/folded.tsx'
import { Note, Row, Section } from '../../components/layout.tsx'
import { MENU } from '../../shell/pages.ts'
import { PARTS } from '../../words.ts'

type Part = Status['health'][number]

const STATES = {
  ok: { label: '正常', color: 'green' },
  failing: { label: '故障', color: 'red' },
  unused: { label: '未使用', color: 'gray' },
}

const PAGES: Partial<Record<Part['kind'], string>> = {
  account: '/connections',
  model: '/models',
  service: '/services',
  web: '/web',
  rule: '/rules',
}

export function PartRow({ kind, name, state, reason, isLinked = true }: Part & { isLinked?: boolean }) {
  const page = Object.values(MENU)
    .flat()
    .find(({ path }) => path === PAGES[kind])
  const { labelOf } = useGroups()
  const actions = (
    <>
      {state === 'failing' && isLinked && page && (
        <Anchor component={Link} href={page.path} size="sm">
          去处理
        </Anchor>
      )}
      <Badge color={STATES[state].color}>{STATES[state].label}</Badge>
    </>
  )
  return (
    <Row actions={actions}>
      <Group gap="0 8px">
        <Text size="sm" fw={500} className="verbatim">
          {name.replace(/^群 (\d+) ?/, (_, id) => labelOf(id))}
        </Text>
        {isLinked && <Note size="xs">{PARTS[kind]}</Note>}
      </Group>
      <Text size="sm" c={state === 'failing' ? 'var(--mantine-color-error)' : 'dimmed'} className="verbatim">
        {reason}
      </Text>
    </Row>
  )
}

export function Health() {
  const { health } = useStatus()
  const failing = health.filter(({ state }) => state === 'failing')
  const rest = health.filter(({ state }) => state !== 'failing')
  const rules = rest.filter(({ kind }) => kind === 'rule')
  const list = (parts: Part[]) => (
    <div className="rows">
      {parts.map((part) => (
        <PartRow key={`${part.kind} ${part.name}`} {...part} />
      ))}
    </div>
  )
  return (
    <Section title="运行状况">
      {list([...failing, ...rest.filter(({ kind }) => kind !== 'rule')])}
      {rules.length > 0 && <Folded label={`${rules.length} 条没有问题的规则`}>{list(rules)}</Folded>}
    </Section>
  )
}
