import { Badge, Group, Radio, SimpleGrid, Stack, Text } from '@mantine/core'
import { useState } from 'react'
import { listAt, useConfig } from '../../../api/config.ts'
import { Note } from '../../../components/layout.tsx'
import { mayLeave } from '../../../form/unsaved.ts'
import { MilkyForm } from './milky.tsx'
import { OfficialForm } from './official.tsx'
import { OneBotForm } from './onebot.tsx'
import { type Place, PROTOCOL_KEYS, PROTOCOLS, type ProtocolKey } from './protocols.ts'

const FORMS = { qq_official: OfficialForm, milky: MilkyForm, onebot: OneBotForm }

/** Edits the connection at a place, or adds one there, with a live test. */
export function ConnectionForm({ protocol, index, onSaved }: Place & { onSaved(): void }) {
  const Form = FORMS[protocol]
  return <Form index={index} onSaved={onSaved} />
}

/** Asks how to connect. With `editsFirst`, a way that has a connection shows that one in place of a new one. */
export function NewConnection({ editsFirst = false, onSaved }: { editsFirst?: boolean; onSaved(): void }) {
  const values = useConfig().data?.values
  const countOf = (key: ProtocolKey) => listAt(values, [key]).length
  const placeOf = (protocol: ProtocolKey): Place => ({ protocol, index: editsFirst ? 0 : countOf(protocol) })
  const [place, setPlace] = useState(placeOf((editsFirst && PROTOCOL_KEYS.find(countOf)) || 'qq_official'))
  return (
    <Stack>
      <Radio.Group
        label="用哪种方式连接"
        value={place.protocol}
        onChange={(key) => key !== place.protocol && mayLeave() && setPlace(placeOf(key as ProtocolKey))}
      >
        <SimpleGrid type="container" cols={{ base: 1, '640px': 3 }} spacing="xs" mt={4}>
          {PROTOCOL_KEYS.map((key) => (
            <Choice key={key} protocol={key} />
          ))}
        </SimpleGrid>
      </Radio.Group>
      <ConnectionForm {...place} onSaved={onSaved} />
    </Stack>
  )
}

function Choice({ protocol }: { protocol: ProtocolKey }) {
  const { label, needs, offers, risk } = PROTOCOLS[protocol]
  const isOfficial = protocol === 'qq_official'
  return (
    <Radio.Card value={protocol} p="sm" radius="md">
      <Stack gap={6} h="100%">
        <Group gap="xs">
          <Radio.Indicator />
          <Text fw={600}>{label}</Text>
          {isOfficial && <Badge>推荐</Badge>}
        </Group>
        <Note>{needs}</Note>
        <Note>{offers}</Note>
        <Text size="sm" fw={500} mt="auto">
          {isOfficial ? risk : `风险：${risk}`}
        </Text>
      </Stack>
    </Radio.Card>
  )
}
