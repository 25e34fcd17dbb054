/** What a tool's `summary` words its sentence with. */
export interface Wording {
  /** People by name and number; many of them as a count and a few names. */
  people(...userIds: number[]): string
  /** Someone's text, a path or a URL, whole and in quotation marks. */
  quote(value: unknown): string
  /** `10 分钟`, `1 天 2 小时`. */
  duration(seconds: number): string
}

const UNITS = [
  ['天', 86_400, Number.POSITIVE_INFINITY],
  ['小时', 3600, 24],
  ['分钟', 60, 60],
  ['秒', 1, 60],
] as const

export function spellDuration(seconds: number): string {
  const counts = UNITS.map(([unit, size, limit]) => ({ unit, count: Math.floor(seconds / size) % limit }))
  return counts.flatMap(({ unit, count }) => (count > 0 ? `${count} ${unit}` : [])).join(' ') || '0 秒'
}
