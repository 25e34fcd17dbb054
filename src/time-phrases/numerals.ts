const DIGITS = '零一二三四五六七八九'
const PLACES: Record<string, number> = { 十: 10, 百: 100, 千: 1000 }
const D = '[一二三四五六七八九]'
const BELOW_HUNDRED = `(?:${D}?十${D}?|${D})`
const BELOW_THOUSAND = `(?:${D}百(?:零${D}|${D}十${D}?|${D})?|${BELOW_HUNDRED})`
const WELL_FORMED = new RegExp(`^(?:零${D}?|${D}千(?:${D}百(?:零${D}|${D}十${D}?)?|${D})?|${BELOW_THOUSAND})$`)

export const CHINESE_NUMERAL = '[零一二两三四五六七八九十廿卅百千]'
/** A whole number, in either script. */
export const WHOLE = `(?:\\d{1,9}|${CHINESE_NUMERAL}{1,7})`

/** The digits of `二零二七` or `2027`, one by one. */
export const asDigits = (text: string): string => text.replace(/\D/g, (digit) => String(DIGITS.indexOf(digit)))

/** NaN for what is no single number, such as 两三 or 七八十. */
export function numberOf(text = ''): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text)
  const [whole = '', decimals] = text.split('点')
  if (decimals) return Number(`${numberOf(whole)}.${asDigits(decimals)}`)
  const spelt = whole.replaceAll('两', '二').replace('廿', '二十').replace('卅', '三十')
  if (!WELL_FORMED.test(spelt)) return Number.NaN

  let total = 0
  let digit = 0
  // 一百二 is 120: a last digit takes the place below the one before it.
  let lastPlace = 1
  for (const character of spelt) {
    const place = PLACES[character]
    if (place) total += (digit || 1) * place
    digit = place ? 0 : DIGITS.indexOf(character)
    if (digit === 0) lastPlace = (place ?? 10) / 10
  }
  return total + digit * lastPlace
}
