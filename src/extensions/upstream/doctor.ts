import { configuration } from '../../core/config.ts'
import type { Check, Finding } from '../../runtime/finding.ts'
import type { ServiceStatus } from './service.ts'
import { describeTrouble, upstreamServices } from './services.ts'
import { upstreamSettings } from './settings.ts'

export const checkServices: Check = async ({ root, host }) => {
  const config = root.use(configuration)
  // A second copy of a program could clash with the host's.
  const hosted = config.written('mcp') ? await host?.ask<ServiceStatus[]>('services', {}) : undefined
  async function examine(name: string): Promise<ServiceStatus> {
    const services = root.use(upstreamServices)
    return hosted?.find((each) => each.name === name) ?? services.connect(name).finally(() => services.disconnect(name))
  }
  const findings = Object.entries(config.read(upstreamSettings).mcp).map(
    async ([name, { enabled, groups }]): Promise<Finding[]> => {
      const subject = `MCP 服务 ${name}`
      if (!enabled) return [{ status: 'note', subject, detail: '已停用' }]
      const status = await examine(name)
      if (status.state !== 'connected') return [{ status: 'fail', subject, detail: describeTrouble(status) }]
      const notes = [
        ...status.skipped.map((problem) => `略过了 ${problem}`),
        ...groups.filter((id) => !config.isListed(id)).map((id) => `分配给了群 ${id}，但机器人没有在那里启用`),
      ]
      return [
        { status: 'pass', subject, detail: `${status.tools.length} 个工具` },
        ...notes.map((detail): Finding => ({ status: 'note', subject, detail })),
      ]
    },
  )
  return (await Promise.all(findings)).flat()
}
