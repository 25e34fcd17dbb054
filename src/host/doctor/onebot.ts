import { configuration } from '../../core/config.ts'
import { folders } from '../../core/home.ts'
import { logger } from '../../core/log.ts'
import { QQAccount, qqAccount } from '../../qq/account.ts'
import { introduce } from '../../qq/onebot/api/introduction.ts'
import { noChannel } from '../../qq/onebot/environment.ts'
import { type Connection, onebotSettings } from '../../qq/onebot/settings.ts'
import { QQ } from '../../qq/qq.ts'
import { attempt, type Check, type Examination, type Finding } from '../../runtime/finding.ts'
import { findHost } from '../find.ts'

export const checkOneBot: Check = async (examination) => {
  const { root, account } = examination
  const host = await findHost(root.use(folders).home)
  if (host) {
    return (await host.ask<(string | null)[]>('health', {})).map((problem, index) => ({
      status: problem ? 'fail' : 'pass',
      subject: `OneBot 连接 ${index + 1}`,
      detail: problem ?? '在线（经由正在运行的 baibao start）',
    }))
  }
  const [configured, ...others] = root.use(configuration).read(onebotSettings).onebot
  const named = { http: configured ?? process.env.ONEBOT_HTTP_URL, ws: configured ?? process.env.ONEBOT_WS_URL }
  const findings = await Promise.all([
    checkChannels(account.use(qqAccount).connection, examination, named),
    ...others.map((connection) => checkChannels(connection, examination, { http: true, ws: true })),
  ])
  return findings.flat()
}

/** Tries each channel alone, since failover would hide a broken one. A default address may be dead if another works. */
async function checkChannels(connection: Connection, { root }: Examination, named: Record<'http' | 'ws', unknown>) {
  const channels = (['http', 'ws'] as const).filter(
    (channel) => connection[`${channel}_url`] && [channel, 'auto'].includes(connection.transport ?? 'auto'),
  )
  const findings: Finding[] = []
  for (const transport of channels) {
    const pace = () => root.use(configuration).read(onebotSettings).sending
    const client = new QQAccount({
      connection: { ...connection, listen: undefined, transport },
      pace,
      log: root.use(logger),
    })
    findings.push(await attempt(`OneBot ${transport.toUpperCase()}`, () => introduce(new QQ(client))))
    await client.close()
  }
  const anyWorks = findings.some(({ status }) => status === 'pass')
  for (const [index, finding] of findings.entries()) {
    if (finding.status === 'fail' && anyWorks && !named[channels[index] ?? 'http']) finding.status = 'note'
  }
  if (connection.listen) {
    findings.push({ status: 'note', subject: 'OneBot 反向连接', detail: '要在 baibao start 运行时才能检查' })
  }
  return findings.length > 0 ? findings : [await attempt('OneBot', () => Promise.reject(noChannel()))]
}
