import { Badge, Text } from '@mantine/core'
import { useStatus } from '../../api/status.ts'
import { Note, Problem, Row, Section } from '../../components/layout.tsx'

export function Health() {
  const { accounts, isSimulated } = useStatus()
  return (
    <Section title="连接状态">
      <Problem>{accounts.length === 0 && '没有一条连接能启动，原因见日志。'}</Problem>
      <div className="rows">
        {accounts.map(({ index, protocol, selfId, implementation, online, problem }) => (
          <Row key={index} actions={<Badge color={online ? 'green' : 'red'}>{online ? '在线' : '离线'}</Badge>}>
            <Text size="sm" fw={500}>
              {isSimulated
                ? '内置的模拟器'
                : selfId
                  ? `${protocol === 'qq_official' ? '机器人' : 'QQ'} ${selfId}`
                  : `第 ${index + 1} 条连接`}
            </Text>
            <Note className="verbatim">{problem ?? (isSimulated ? '还没有连接真实的 QQ' : implementation)}</Note>
          </Row>
        ))}
      </div>
    </Section>
  )
}
