import type { Transport } from '../calls.ts'
import { type Dialect, type PerDialect, valueFor } from './dialect-names.ts'
import { Refusal } from './refusal.ts'

/** What an action returns for a reply that has no `data` key on NapCat, and `data: null` elsewhere. */
export const NO_DATA = Symbol('no data')

export type Outcome = Refusal | { data: unknown }

type Retcodes = Record<'param' | 'failed' | 'unknown', number | Record<Transport, number>>

const RETCODES: PerDialect<Retcodes> = {
  default: { param: 1400, failed: 100, unknown: 1404 },
  napcat: { param: { http: 400, ws: 1400 }, failed: { http: 200, ws: 1200 }, unknown: { http: 200, ws: 1404 } },
  llonebot: { param: { http: 400, ws: 1400 }, failed: { http: 200, ws: 1200 }, unknown: { http: 404, ws: 1404 } },
  napuketto: { param: { http: 400, ws: 1400 }, failed: 999, unknown: 404 },
  lagrange: { param: 200, failed: 200, unknown: 404 },
  'go-cqhttp': { param: 100, failed: 100, unknown: 404 },
}

const NAPUKETTO_RETCODES: [RegExp, number][] = [
  [/permission|权限|refused/, 101],
  [/不存在|不在群|未找到|no such|not found/, 102],
  [/not logged in/, 104],
  [/ENOENT/, 105],
]

export function unknownAction(dialect: Dialect, transport: Transport, action: string): Refusal {
  const wordings = {
    default: 'unknown action',
    napcat: `不支持的${transport === 'http' ? 'Api' : 'API'} ${action}`,
    llonebot: `${action} API 不存在`,
    napuketto: action ? `未知动作: ${action}` : '请求缺少 action',
    lagrange: '',
    'go-cqhttp': 'API_NOT_FOUND API不存在',
  }
  return new Refusal('unknown', valueFor(dialect, wordings))
}

function retcodeOf(dialect: Dialect, transport: Transport, { kind, retcode }: Refusal): number {
  const usual = valueFor(dialect, RETCODES)[kind === 'crash' ? 'failed' : kind]
  return retcode ?? (typeof usual === 'number' ? usual : usual[transport])
}

/** A whole reply, as the dialect writes it. */
export function envelope(dialect: Dialect, transport: Transport, outcome: Outcome, echo?: unknown): object {
  const refusal = outcome instanceof Refusal ? outcome : undefined
  const data = outcome instanceof Refusal ? null : (outcome.data ?? null)
  const wording = refusal?.message ?? ''
  const common = {
    status: refusal ? 'failed' : 'ok',
    retcode: refusal ? retcodeOf(dialect, transport, refusal) : 0,
    data: data === NO_DATA ? (dialect === 'napcat' ? undefined : null) : data,
  }
  switch (dialect) {
    case 'napcat':
      return {
        ...common,
        message: wording,
        wording,
        echo: napcatEcho(transport, echo, refusal),
        stream: 'normal-action',
      }
    case 'llonebot':
      return { ...common, message: wording, wording, echo }
    case 'napuketto':
      return {
        ...common,
        ...(common.retcode === 999 && {
          retcode: NAPUKETTO_RETCODES.find(([words]) => words.test(wording))?.[1] ?? 999,
        }),
        message: refusal?.kind === 'param' ? '参数校验失败' : wording,
        echo: refusal?.kind === 'unknown' ? undefined : echo,
      }
    case 'lagrange':
      return { ...common, echo: echo ?? null }
    case 'go-cqhttp': {
      // A wording for this dialect may start with the symbol that it reports as `msg`.
      const [, msg = 'API_ERROR', text = wording] = /^([A-Z]+_[A-Z_]+) (.*)/s.exec(wording) ?? []
      return { ...common, ...(refusal && { msg, wording: text }), message: text, echo }
    }
    default:
      return { ...common, wording: refusal?.message, echo }
  }
}

function napcatEcho(transport: Transport, echo: unknown, refusal: Refusal | undefined): unknown {
  if (transport === 'ws') return echo ?? (refusal ? null : '')
  return refusal?.kind === 'param' ? null : (echo ?? Math.random().toString(36).slice(2))
}
