export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

const QUARTER_HOUR = 15 * MINUTE
const REMEMBERED_OFFSETS = 10_000
/** China has had one fixed offset since this instant, so the default zone needs no Intl, which is slow to load. */
const END_OF_CHINESE_SUMMER_TIME = Date.UTC(1992, 0)
const formats = new Map<string, Intl.DateTimeFormat>()
const offsets = new Map<string, string>()

/** The zone's offset at an instant, as `+08:00`. Remembered, since Intl is slow and zones shift on quarter hours. */
function offsetText(instant: number, zone: string): string {
  if (zone === 'Asia/Shanghai' && instant >= END_OF_CHINESE_SUMMER_TIME) return '+08:00'
  const key = `${zone} ${Math.floor(instant / QUARTER_HOUR)}`
  let offset = offsets.get(key)
  if (offset === undefined) {
    const format = formats.get(zone) ?? new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' })
    formats.set(zone, format)
    offset = /[+-]\d\d:\d\d/.exec(format.format(instant))?.[0] ?? '+00:00'
    if (offsets.size >= REMEMBERED_OFFSETS) offsets.clear()
    offsets.set(key, offset)
  }
  return offset
}

/** Milliseconds that the zone's clocks are ahead of UTC at an instant. */
export function zoneOffset(instant: Date | number, zone: string): number {
  return -Date.parse(`1970-01-01T00:00${offsetText(+instant, zone)}`)
}

/** `2027-01-01T10:00:00+08:00` */
export function isoInZone(instant: Date | number, zone: string): string {
  return new Date(+instant + zoneOffset(instant, zone)).toISOString().slice(0, -5) + offsetText(+instant, zone)
}

/** `2027-01-01 10:00` */
export function timeInZone(instant: Date | number, zone: string): string {
  return isoInZone(instant, zone).slice(0, -9).replace('T', ' ')
}

/** `2027-01-01` */
export function dayInZone(instant: Date | number, zone: string): string {
  return isoInZone(instant, zone).slice(0, -15)
}

export function isTimeZone(zone: string): boolean {
  try {
    offsetText(Date.now(), zone)
    // An offset that `TZ` cannot spell would leave tools' processes in UTC.
    return !/^[+-]/.test(zoneVariable(zone))
  } catch {
    return false
  }
}

/** A zone as `TZ` must spell it. `asia/shanghai` and `+08:00` are valid settings, but there they would mean UTC. */
export function zoneVariable(timeZone: string): string {
  // Loading the zone database takes tens of milliseconds.
  if (/^[A-Z][a-z]+\/[A-Z][a-z]+$/.test(timeZone)) return timeZone
  const name = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
  if (/^[+-]\d\d:(?!00)/.test(name)) {
    // `Etc/GMT` has whole hours only, and Node does not read an offset in `TZ`, so a place that keeps it all year stands in.
    const keepsIt = (zone: string) => [0, 182 * DAY].every((ahead) => offsetText(Date.now() + ahead, zone) === name)
    return Intl.supportedValuesOf('timeZone').find(keepsIt) ?? name
  }
  // The sign in an `Etc/GMT` name is the reverse of the usual one.
  return name.replace(/^([+-])0?(\d+):00$/, (_offset, sign, hours) => `Etc/GMT${sign === '+' ? '-' : '+'}${hours}`)
}
