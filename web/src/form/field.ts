import type { ComponentType, ReactNode } from 'react'
import { isRecord, type JsonSchema, typesOf } from '../../../src/core/json-schema.ts'
import { ROLES } from '../words.ts'

export interface FieldProps {
  name: string
  schema: JsonSchema
  /** Undefined leaves it to its default. */
  value: unknown
  onChange(value: unknown): void
  caption: { label: ReactNode; description?: string; withAsterisk?: boolean }
  /** For the fields inside it. */
  inputs?: Inputs
}

/** By key, at any depth, in place of those that the schema suggests. */
export type Inputs = Record<string, ComponentType<FieldProps>>

const CHOICES: Record<string, Record<string, string>> = {
  role: ROLES,
  private_chats: { owners: '只回应主人', friends: '回应所有好友', off: '都不回应' },
  type: { stdio: '本机程序', http: '网络地址', sse: '旧式 SSE' },
}

/** The values that a schema lists, with Chinese names for those of our own settings. */
export function choicesOf(name: string, { enum: values = [], labels: given }: JsonSchema) {
  const labels = isRecord(given) ? given : (CHOICES[name] ?? {})
  const isOurs = values.every((value) => String(value) in labels)
  return values.map(String).map((value) => ({ value, label: isOurs ? String(labels[value]) : value }))
}

/** For settings whose description does not begin with a name for them. */
const TITLES: Record<string, string> = {
  enabled: '启用',
  token: '令牌',
  listen: '监听地址',
  names: '别的称呼',
  transport: '连接方式',
  timezone: '时区',
  connection: '用哪条连接',
  fake_ip_networks: 'fake-ip 网段',
  public_dns_url: '公共 DNS',
  allow_hosts: '放行的内网主机',
  skip_confirmation: '免确认的工具',
}

/** A setting's description is a name, then perhaps a remark. */
export function splitDescription(key: string, description = ''): [title: string, remark: string | undefined] {
  if (TITLES[key]) return [TITLES[key], description || undefined]
  const [, title, remark] = /^(.*?)(?:[；。：]|(?<![时后])，|$)(.*)/s.exec(description) ?? []
  return [title || key, remark || undefined]
}

export const isNumeric = (schema: JsonSchema) =>
  !typesOf(schema).includes('string') && typesOf(schema).some((type) => /^(number|integer)$/.test(type))

/** Text that is a number becomes one. Anything else is left for the host to judge, as it may be `${NAME}`. */
export function asNumberIfAny(text: string): number | string {
  return String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text
}
