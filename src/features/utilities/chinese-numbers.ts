interface Script {
  digits: string
  places: string[]
}

const EVERYDAY: Script = { digits: '零一二三四五六七八九', places: ['', '十', '百', '千'] }
const FINANCIAL: Script = { digits: '零壹贰叁肆伍陆柒捌玖', places: ['', '拾', '佰', '仟'] }
const MYRIADS = [
  [10n ** 8n, '亿'],
  [10n ** 4n, '万'],
] as const

function spell(whole: bigint, script: Script): string {
  for (const [size, name] of MYRIADS) {
    if (whole < size) continue
    const rest = whole % size
    const tail = rest === 0n ? '' : (rest < size / 10n ? '零' : '') + spell(rest, script)
    return spell(whole / size, script) + name + tail
  }
  const digits = [...String(whole)].map(Number)
  const spelt = digits.map((digit, index) =>
    digit ? `${script.digits[digit]}${script.places[digits.length - 1 - index]}` : '零',
  )
  return spelt
    .join('')
    .replace(/零+/g, '零')
    .replace(/(?<=.)零$/, '')
}

/** `-10001.5` is 负一万零一点五. `decimal` is in plain digits. */
export function inWords(decimal: string): string {
  const [whole = '0', fraction] = decimal.replace('-', '').split('.')
  const tail = fraction ? `点${[...fraction].map((digit) => EVERYDAY.digits[Number(digit)]).join('')}` : ''
  return (decimal.startsWith('-') ? '负' : '') + spell(BigInt(whole), EVERYDAY).replace(/^一十/, '十') + tail
}

/** As written on a cheque. `decimal` has two places. */
export function inCapitals(decimal: string): string {
  const cents = BigInt(decimal.replace(/[-.]/g, ''))
  const [yuan, jiao, fen] = [cents / 100n, Number((cents / 10n) % 10n), Number(cents % 10n)]
  return [
    decimal.startsWith('-') && cents > 0n ? '负' : '',
    yuan > 0n || cents === 0n ? `${spell(yuan, FINANCIAL)}元` : '',
    jiao ? `${FINANCIAL.digits[jiao]}角` : yuan > 0n && fen ? '零' : '',
    fen ? `${FINANCIAL.digits[fen]}分` : jiao ? '' : '整',
  ].join('')
}
