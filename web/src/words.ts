import type { FailureKind } from '../../src/core/failure.ts'
import type { Role } from '../../src/runtime/roles.ts'

export const ROLES: Record<Role, string> = { member: '普通成员', manager: '群管理', admin: '管理员', owner: '主人' }

export const RANKS = { member: '群员', admin: '群管理员', owner: '群主' }

export const OUTCOMES: Record<FailureKind | 'ok' | 'unknown', string> = {
  ok: '成功',
  unknown: '结果不明',
  param: '参数不对',
  config: '配置有误',
  connect: '连不上',
  auth: '令牌不对',
  address: '地址不对',
  onebot: 'QQ 拒绝',
  timeout: '超时',
  denied: '被拒绝',
  unsupported: '不支持',
  limit: '超出限额',
  service: '服务出错',
  internal: '内部错误',
}

export const PARTS = {
  account: '账号',
  model: '模型',
  service: 'MCP 服务',
  web: '网页服务',
  outside: '外部服务',
  rule: '规则',
  sandbox: '沙箱',
  disk: '磁盘',
}

export const toOptions = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }))

const compact = new Intl.NumberFormat('zh-CN', { notation: 'compact', maximumFractionDigits: 1 })

export const count = (value: number) => compact.format(value)

export const duration = (milliseconds: number) =>
  milliseconds < 1000 ? `${Math.round(milliseconds)} 毫秒` : `${(milliseconds / 1000).toFixed(1)} 秒`

export const percent = (part: number, whole: number) => `${whole > 0 ? Math.round((100 * part) / whole) : 0}%`
