import { Accordion, Badge, Group, NativeSelect, Stack, Text } from '@mantine/core'
import { useState } from 'react'
import { recordAt, useConfig, useSave } from '../../api/config.ts'
import { useApi } from '../../api/hooks.ts'
import { Loaded, Name, Note, Row } from '../../components/layout.tsx'
import { ROLES, toOptions } from '../../words.ts'

const LEVELS = { ...ROLES, off: '停用' }

/** Which role may use each category and tool in one group. */
export function Rules({ group }: { group: string }) {
  const rules = recordAt(useConfig().data?.values, ['groups', group, 'tools'])
  const categories = useApi('GET /tools/categories', {})
  const inEffect = useApi('GET /permissions/roles', { group: Number(group) }).data ?? {}
  const [open, setOpen] = useState<string | null>(null)
  const save = useSave('已保存')

  const ruleFor = (key: string, label: string, otherwise: string) => (
    <NativeSelect
      size="xs"
      w={136}
      flex="none"
      aria-label={`谁能用${label}`}
      data={[{ value: '', label: otherwise }, ...toOptions(LEVELS)]}
      value={String(rules[key] ?? '')}
      onChange={({ currentTarget }) =>
        save.mutate([{ path: ['groups', group, 'tools', key], value: currentTarget.value || undefined }])
      }
    />
  )

  return (
    <Stack>
      <Note>
        选出至少需要的身份，从低到高是：普通成员、群管理（群主和群管理员）、管理员、主人。单个工具的规则优先于类别的。默认只有管理员或主人能用的工具，不会因类别的规则而放开，要单独设置。
      </Note>
      <Loaded query={categories}>
        {(data) => (
          <Accordion chevronPosition="left" value={open} onChange={setOpen} transitionDuration={0}>
            {data.map(({ key, name, tools }) => {
              const own = tools.filter(({ isAlias, isCore }) => !isAlias && !isCore)
              const exceptions = own.filter((tool) => [tool.name, ...tool.aliases].some((each) => each in rules)).length
              if (own.length === 0) return null
              return (
                <Accordion.Item key={key} value={key}>
                  <Group wrap="nowrap" gap="xs">
                    <Accordion.Control pl={0}>
                      <Group gap="xs">
                        <Text span size="sm" fw={500}>
                          {name}
                        </Text>
                        {exceptions > 0 && <Badge>{exceptions} 个例外</Badge>}
                      </Group>
                    </Accordion.Control>
                    {ruleFor(key, name, '各按默认')}
                  </Group>
                  <Accordion.Panel>
                    <div className="rows">
                      {open === key &&
                        own.map((tool) => {
                          const ruled = [tool.name, ...tool.aliases].find((each) => each in rules)
                          const otherwise = ruled ? '去掉这条规则' : `沿用：${LEVELS[inEffect[tool.name] ?? tool.role]}`
                          return (
                            <Row key={tool.name} actions={ruleFor(ruled ?? tool.name, ` ${tool.name}`, otherwise)}>
                              <Name>{tool.name}</Name>
                              {ruled &&
                                inEffect[tool.name] &&
                                rules[ruled] !== inEffect[tool.name] &&
                                !save.isPending && (
                                  <Badge color="orange">
                                    规则没有生效，实际是：{LEVELS[inEffect[tool.name] ?? tool.role]}
                                  </Badge>
                                )}
                              <Note size="xs" lineClamp={2}>
                                {tool.description}
                              </Note>
                            </Row>
                          )
                        })}
                    </div>
                  </Accordion.Panel>
                </Accordion.Item>
              )
            })}
          </Accordion>
        )}
      </Loaded>
    </Stack>
  )
}
