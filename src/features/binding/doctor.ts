import { configuration } from '../../core/config.ts'
import { configuredConnections } from '../../qq/protocols.ts'
import type { Check, Finding } from '../../runtime/finding.ts'
import { lacksOwner } from './owner-codes.ts'

/** The two usual reasons why a bot that is online answers nobody. The simulator needs neither. */
export const checkBinding: Check = async ({ root }) => {
  const config = root.use(configuration)
  if (configuredConnections(config).length === 0) return []
  const findings: Finding[] = []
  if (lacksOwner(root)) {
    const detail = '还没有主人：到面板的“QQ 连接”页取绑定码，把“#绑定 …”那一行发给机器人'
    findings.push({ status: 'note', subject: '主人', detail })
  }
  if (config.listedGroups.length === 0) {
    findings.push({ status: 'note', subject: '群', detail: '还没有启用的群：请主人在群里 @ 机器人发 #启用' })
  }
  return findings
}
