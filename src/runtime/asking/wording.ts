/** What a tool's `summary` words its sentence with. */
export interface Wording {
  /** People by name and number; many of them as a count and a few names. */
  people(...userIds: number[]): string
  /** Someone's text, a path or a URL, whole and in quotation marks. */
  quote(value: unknown): string
  /** `10 分钟`, `1 天 2 小时`. */
  duration(seconds: number): string
}
