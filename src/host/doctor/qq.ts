import { configuration } from '../../core/config.ts'
import type { Scope } from '../../core/scope.ts'
import type { Connection } from '../../qq/backend.ts'
import { testConnection } from '../../qq/introduction.ts'
import { configuredConnections } from '../../qq/protocols.ts'
import { attempt, type Check, type Finding } from '../../runtime/finding.ts'

const ON_SIMULATOR: Finding = {
  status: 'note',
  subject: 'QQ 连接',
  detail: '还没有连接 QQ，baibao start 运行在模拟器上；到面板的“配置向导”里连接',
}

export const checkConnections: Check = async ({ root, host }) => {
  if (host) {
    const accounts = await host.ask<{ protocol: string; problem?: string }[]>('health', {})
    if (accounts.length === 0) return [ON_SIMULATOR]
    return accounts.map(({ protocol, problem }, index) => ({
      status: problem ? 'fail' : 'pass',
      subject: `${protocol} 连接 ${index + 1}`,
      detail: problem ?? '在线（经由正在运行的 baibao start）',
    }))
  }
  const connections = configuredConnections(root.use(configuration), process.env)
  return (await Promise.all(connections.map((connection) => checkChannels(root, connection)))).flat()
}

async function checkChannels(root: Scope, connection: Connection): Promise<Finding[]> {
  const { label } = connection.protocol
  const channels = connection.channels?.() ?? []
  if (channels.length === 0 && !connection.listensAt) channels.push({ label, connection })
  const findings: Finding[] = []
  for (const channel of channels)
    findings.push(await attempt(channel.label, () => testConnection(root, channel.connection)))
  const anyWorks = findings.some(({ status }) => status === 'pass')
  for (const [index, finding] of findings.entries()) {
    if (finding.status === 'fail' && anyWorks && channels[index]?.isOptional) finding.status = 'note'
  }
  if (connection.listensAt) {
    findings.push({ status: 'note', subject: `${label} 反向连接`, detail: '要在 baibao start 运行时才能检查' })
  }
  return findings
}
