import { Failure } from '../../core/failure.ts'
import { isoInZone } from '../../core/time.ts'
import { dayOf, wallTime, weekdayName } from '../../time-phrases/wall-clock.ts'

/** These ask for what the result holds anyway. */
const NAMED_FORMAT = /^(iso[ -]?(8601)?|full|locale?|default|date|time|datetime|unix|timestamp|(milli)?seconds?|ms)$/i
/** Text in brackets or quotes, a strftime code, or a run of one letter. */
const TOKEN = /\[([^\]]*)\]|'([^']*)'|%[A-Za-z]|([A-Za-z])\3*/g

/** A pattern as Day.js, Java or strftime spells it. A letter that none of them gives one meaning is refused. */
export function formatTime(format: string, instant: number, zone: string): string | undefined {
  if (NAMED_FORMAT.test(format)) return undefined
  const iso = isoInZone(instant, zone)
  const [year = '', month = '', day = '', hour = '', minute = '', second = ''] = iso.split(/\D/)
  const dial = String(Number(hour) % 12 || 12).padStart(2, '0')
  const wall = wallTime(instant, zone)
  const spellings: Record<string, string | number> = {
    'YYYY yyyy %Y': year,
    'YY yy %y': year.slice(2),
    'MM %m': month,
    M: Number(month),
    'DD dd %d': day,
    'D d': Number(day),
    'HH %H': hour,
    H: Number(hour),
    'hh %I': dial,
    h: Number(dial),
    'mm %M': minute,
    m: Number(minute),
    'ss %S': second,
    s: Number(second),
    SSS: new Date(instant).toISOString().slice(-4, -1),
    'A a %p': Number(hour) < 12 ? '上午' : '下午',
    'dddd EEEE %A': weekdayName(dayOf(wall)),
    'Z XXX': iso.slice(-6),
    '%F': iso.slice(0, 10),
    '%T': iso.slice(11, 19),
    T: 'T',
  }
  return format.replace(TOKEN, (token, bracketed?: string, quoted?: string) => {
    const field = Object.entries(spellings).find(([tokens]) => tokens.split(' ').includes(token))?.[1]
    const text = bracketed ?? quoted ?? field
    if (text !== undefined) return String(text)
    throw new Failure('param', `format 里的 ${token} 不认识`, {
      hint: '例如 YYYY-MM-DD HH:mm:ss.SSS、M月D日 dddd A h:mm；原样输出的字母放在 [] 里',
    })
  })
}
