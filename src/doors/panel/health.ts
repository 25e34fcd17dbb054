import { configuration } from '../../core/config.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { HOUR } from '../../core/time.ts'
import { upstreamServices } from '../../extensions/upstream/services.ts'
import { freeMegabytes } from '../../features/alerts/incidents.ts'
import { alertSettings } from '../../features/alerts/settings.ts'
import { ruleHealth } from '../../features/rules/health.ts'
import { sandboxChoice } from '../../features/tasks/sandbox/choice.ts'
import { modelFallback } from '../../llm/fallback.ts'
import { READER, SEARCH, serviceOutcomes, WEBHOOK } from '../../net/service-outcomes.ts'
import { qqAccount } from '../../qq/account.ts'
import type { PanelHost } from './host.ts'

/** How one part of the bot is doing. When it is `failing`, `reason` gives the cause and the remedy. */
export interface PartHealth {
  /** A `service` is an MCP service, `web` searches or reads pages, and `outside` is any other. */
  kind: 'account' | 'model' | 'service' | 'web' | 'outside' | 'rule' | 'sandbox' | 'disk'
  name: string
  state: 'ok' | 'failing' | 'unused'
  reason: string
}

/** No fault, since the account may serve MCP alone. */
const DEAF = '但收不到消息；要聊天，需要一条 WebSocket 连接'

type Report = Omit<PartHealth, 'kind'>

function accountHealth({ accounts }: PanelHost): Report[] {
  if (accounts.isSimulated) return [{ name: '内置的模拟器', state: 'unused', reason: '还没有连接真实的 QQ' }]
  if (accounts.active.length === 0) return [{ name: 'QQ', state: 'failing', reason: '没有一条连接能启动，原因见日志' }]
  return accounts.active.map((account, index) => {
    const { online, problem, hearsEvents, knownSelfId, knownImplementation, connection } = account.use(qqAccount)
    const name = knownSelfId
      ? `${connection.protocol.key === 'qq_official' ? '机器人' : 'QQ'} ${knownSelfId}`
      : `第 ${index + 1} 条连接`
    if (!online) return { name, state: 'failing', reason: `离线：${problem ?? '还没有连上'}` }
    return {
      name,
      state: 'ok',
      reason: ['在线', knownImplementation?.label, !hearsEvents && DEAF].filter(Boolean).join('，'),
    }
  })
}

function mcpHealth(root: Scope): Report[] {
  return root
    .use(upstreamServices)
    .list()
    .map(({ name, state, problem, tools }) => {
      if (state === 'connected') return { name, state: 'ok', reason: `已连接，有 ${tools.length} 个工具` }
      if (state !== 'disconnected' && problem) return { name, state: 'failing', reason: problem }
      return { name, state: 'unused', reason: state === 'connecting' ? '正在连接' : '没有连接' }
    })
}

/** What has been used since the settings last changed. A public service shows only while it keeps failing. */
function outsideHealth(root: Scope): PartHealth[] {
  return [...root.use(serviceOutcomes).all].flatMap(([name, { failure, failures, time }]): PartHealth | [] => {
    const kind = name === SEARCH || name === READER ? 'web' : 'outside'
    const isPublic = kind === 'outside' && name !== WEBHOOK
    if (isPublic && (failures < 2 || time < Date.now() - HOUR)) return []
    if (!failure) return { kind, name, state: 'ok', reason: '上一次请求正常' }
    return {
      kind,
      name,
      state: 'failing',
      reason: failure.hint ? failure.explanation : `${failure.message}\n怎么办：检查它的地址和本机的网络`,
    }
  })
}

function sandboxHealth(root: Scope): Report {
  const name = '后台任务'
  const { lastSeen, isRequired } = root.use(sandboxChoice)
  if (!lastSeen) return { name, state: 'unused', reason: '装有沙箱，还没有用过' }
  if (!(lastSeen instanceof Failure)) return { name, state: 'ok', reason: `${lastSeen.name} 可用` }
  return { name, state: isRequired ? 'failing' : 'unused', reason: lastSeen.explanation }
}

async function diskHealth(root: Scope): Promise<Report> {
  const name = '数据所在的磁盘'
  try {
    const free = await freeMegabytes(root)
    if (free >= Math.max(1, root.use(configuration).read(alertSettings).alerts.min_free_mb))
      return { name, state: 'ok', reason: `还有 ${(free / 1024).toFixed(1)} GB` }
    const remedy = '清理磁盘，或调小 history.keep_days、turns.keep_days 和 audit.keep_days'
    return { name, state: 'failing', reason: `只剩 ${free} MB，写满后聊天记录和提醒将无法保存。${remedy}` }
  } catch (error) {
    return { name, state: 'unused', reason: `查不到剩余空间：${messageOf(error)}` }
  }
}

export async function healthOf(host: PanelHost): Promise<PartHealth[]> {
  const { root, accounts } = host
  const as = (kind: PartHealth['kind'], reports: Report[]) => reports.map((report) => ({ kind, ...report }))
  const models = root.use(modelFallback).health()
  return [
    ...as('account', accountHealth(host)),
    ...as(
      'model',
      models.length > 0 ? models : [{ name: '还没有模型', state: 'unused', reason: '机器人只回应 # 开头的命令' }],
    ),
    ...as('service', mcpHealth(root)),
    ...outsideHealth(root),
    ...as('rule', accounts.active.flatMap(ruleHealth)),
    ...as('sandbox', [sandboxHealth(root)]),
    ...as('disk', [await diskHealth(root)]),
  ]
}
