import { statfs } from 'node:fs/promises'
import * as os from 'node:os'
import * as z from 'zod'
import { folders } from '../../core/home.ts'
import { compileRegex } from '../../core/linear-regex.ts'
import { MEGABYTE } from '../../core/size.ts'
import { defineTool } from '../../runtime/tool.ts'
import { sortEnvironment } from './environment.ts'

const megabytes = (bytes: number) => Math.round(bytes / MEGABYTE)
const tenths = (value: number) => Math.round(value * 10) / 10

export const getSystemInfo = defineTool({
  name: 'get_system_info',
  category: 'shell',
  description: '机器的系统、CPU、内存和磁盘状况',
  effect: 'read',
  role: 'owner',
  traits: ['locked'],
  needs: { realAccount: true },
  input: z.object({ detailed: z.boolean().optional().describe('加上主机名和网卡') }),
  async run({ detailed }, { use }) {
    const disk = await statfs(use(folders).home).catch(() => undefined)
    const addresses = () =>
      Object.entries(os.networkInterfaces()).flatMap(([name, assigned = []]) =>
        assigned.filter(({ internal }) => !internal).map(({ address }) => ({ name, address })),
      )
    return {
      system: `${os.type()} ${os.release()} ${os.arch()}`,
      uptime_hours: tenths(os.uptime() / 3600),
      cpu: os.cpus()[0]?.model,
      cores: os.availableParallelism(),
      load: process.platform === 'win32' ? undefined : os.loadavg().map(tenths),
      memory_total_mb: megabytes(os.totalmem()),
      memory_free_mb: megabytes(os.freemem()),
      disk_total_mb: disk && megabytes(disk.blocks * disk.bsize),
      disk_free_mb: disk && megabytes(disk.bavail * disk.bsize),
      ...(detailed && { hostname: os.hostname(), version: os.version(), network: addresses() }),
    }
  },
})

export const getProcessInfo = defineTool({
  name: 'get_process_info',
  category: 'shell',
  description: 'baibao 进程的 PID、运行时长和资源占用',
  effect: 'read',
  role: 'owner',
  traits: ['locked'],
  needs: { realAccount: true },
  input: z.object({}),
  run() {
    const [memory, cpu] = [process.memoryUsage(), process.cpuUsage()]
    return {
      pid: process.pid,
      node: process.versions.node,
      uptime_seconds: Math.round(process.uptime()),
      cpu_seconds: tenths((cpu.user + cpu.system) / 1e6),
      resident_mb: megabytes(memory.rss),
      heap_used_mb: megabytes(memory.heapUsed),
      cwd: process.cwd(),
    }
  },
})

export const readEnv = defineTool({
  name: 'read_env',
  category: 'shell',
  description: '读取环境变量；密钥一类的值显示为 ***',
  effect: 'read',
  role: 'owner',
  traits: ['locked'],
  needs: { realAccount: true },
  input: z.object({
    name: z.string().trim().max(200).optional(),
    pattern: z.string().max(200).optional().describe('筛选变量名的正则'),
  }),
  unused: ({ name }) => ({ pattern: name }),
  run({ name, pattern }, { scope }) {
    const { open, secret, mask } = sortEnvironment(scope)
    const variables = [
      ...Object.entries(open).map(([key, value]) => ({ name: key, value: mask(value) })),
      ...Object.keys(secret).map((key) => ({ name: key, value: '***' })),
    ].sort((a, b) => (a.name < b.name ? -1 : 1))
    if (name) {
      const spelt = (key: string) => (process.platform === 'win32' ? key.toUpperCase() : key)
      return variables.find((variable) => spelt(variable.name) === spelt(name)) ?? { name, exists: false }
    }
    const filter = compileRegex(pattern ?? '', 'i')
    return variables.filter((variable) => filter.test(variable.name))
  },
})
