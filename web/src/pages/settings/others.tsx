import { Accordion, Text } from '@mantine/core'
import { useState } from 'react'
import { useConfigSchema } from '../../api/config.ts'
import { Loaded, Page, Section } from '../../components/layout.tsx'
import { splitDescription } from '../../form/field.ts'
import { CategoriesField, ListField, limiting, ToolsField, ToolsOrCategoriesField } from '../../form/pickers.tsx'
import { SettingsForm } from '../../form/settings-form.tsx'
import { PROTOCOL_KEYS } from './connection/protocols.ts'

const ELSEWHERE = [
  'owners',
  'admins',
  'blocked',
  ...PROTOCOL_KEYS,
  'sending',
  'models',
  'mcp',
  'mcp_tokens',
  'web_search',
  'web_read',
  'network',
  'groups',
]
const TITLES: Record<string, string> = {
  panel: '面板（地址和端口在重启后生效）',
  builtinTools: '工具的名单',
  audit: '调用记录',
}

const INPUTS = {
  allowedTools: limiting(ToolsField, '不限工具', { isEmptyAll: true }),
  enabledCategories: limiting(CategoriesField, '不限类别'),
  disabledCategories: CategoriesField,
  unlock: ToolsOrCategoriesField,
  allow_domains: limiting(ListField, '不限域名', { isEmptyAll: true }),
  disabledTools: ToolsField,
  skip_confirmation: ToolsField,
}

/** Whatever has no page of its own, so that a new setting needs no new form. */
export default function Others() {
  const [opened, setOpened] = useState<string[]>([])
  return (
    <Page title="其他设置" description="保存后立即生效。留空的用默认值。">
      <Loaded query={useConfigSchema()}>
        {({ properties = {} }) => {
          const rest = Object.entries(properties).filter(([key]) => !ELSEWHERE.includes(key))
          const loose = rest.filter(([, schema]) => schema.type !== 'object').map(([key]) => key)
          return (
            <>
              <Section title="常规">
                <SettingsForm path={[]} only={loose} inputs={INPUTS} />
              </Section>
              {/* Merely hidden when folded, so that a draft still counts as unsaved. */}
              <Accordion
                variant="contained"
                keepMountedMode="display-none"
                onChange={(key) => key && setOpened([...opened, key])}
              >
                {rest
                  .filter(([key]) => !loose.includes(key))
                  .map(([key, { description, properties: inner }]) => (
                    <Accordion.Item key={key} value={key} bg="var(--surface)">
                      <Accordion.Control>
                        {TITLES[key] ?? splitDescription(key, description)[0]}{' '}
                        <Text span size="xs" c="dimmed" ff="monospace">
                          {key}
                        </Text>
                      </Accordion.Control>
                      <Accordion.Panel>
                        {opened.includes(key) && (
                          <SettingsForm {...(inner ? { path: [key] } : { path: [], only: [key] })} inputs={INPUTS} />
                        )}
                      </Accordion.Panel>
                    </Accordion.Item>
                  ))}
              </Accordion>
            </>
          )
        }}
      </Loaded>
    </Page>
  )
}
