import { Decimal } from 'decimal.js'
import { Failure } from '../../../core/failure.ts'

const MOST_DIGITS = 5000
const WORKING_DIGITS = 50
/** Of a rounded value's working digits, these are taken to be right. */
const TRUSTED_DIGITS = 40
const SHOWN_DIGITS = 20

const Exact = Decimal.clone({ precision: 2 * MOST_DIGITS + 2 })
export const Rounded = Decimal.clone({ precision: WORKING_DIGITS })

/** A number that keeps every digit until an operation, such as 1 ÷ 3, has to round. */
export interface Value {
  number: Decimal
  isExact: boolean
}

export const undefinedResult = (why: string) => new Failure('param', `算不出结果：${why}`)
export const tooLarge = () => new Failure('limit', `数太大或太小了：最多算到 ${MOST_DIGITS} 位`)

export function toValue(given: Decimal.Value, isExact = true): Value {
  const number = new Exact(given)
  if (number.isNaN()) throw undefinedResult('它在实数范围内没有意义')
  if (!number.isFinite() || Math.abs(number.e) >= MOST_DIGITS) throw tooLarge()
  return isExact && number.sd() <= MOST_DIGITS
    ? { number, isExact }
    : { number: number.toSD(WORKING_DIGITS), isExact: false }
}

/** Without the rounding noise, so that 1 ÷ 3 × 3 counts as a whole number. */
export const settled = ({ number, isExact }: Value): Decimal => (isExact ? number : number.toSD(TRUSTED_DIGITS))

export const rounded = ({ number }: Value): Decimal => new Rounded(number.toSD(WORKING_DIGITS))

export const negate = ({ number, isExact }: Value): Value => ({ number: number.neg(), isExact })

export function add(a: Value, b: Value): Value {
  const isExact = a.isExact && b.isExact
  const sum = a.number.plus(b.number)
  return toValue(!isExact && sum.e < a.number.e - TRUSTED_DIGITS ? 0 : sum, isExact)
}

export const multiply = (a: Value, b: Value): Value => toValue(a.number.times(b.number), a.isExact && b.isExact)

export function divide(a: Value, b: Value): Value {
  if (b.number.isZero()) throw undefinedResult('除数是 0')
  // A quotient that ends at all ends within this many digits.
  const precision = Math.min(MOST_DIGITS, a.number.sd() + 4 * b.number.sd()) + WORKING_DIGITS
  const quotient = Decimal.clone({ precision }).div(a.number, b.number)
  return toValue(quotient, a.isExact && b.isExact && b.number.times(quotient).eq(a.number))
}

/** The remainder has the dividend's sign. */
export function remainder(a: Value, b: Value): Value {
  if (b.number.isZero()) throw undefinedResult('除数是 0')
  if (!a.isExact && a.number.e - b.number.e > SHOWN_DIGITS) throw tooLarge()
  return toValue(settled(a).mod(settled(b)), a.isExact && b.isExact)
}

export function power(base: Value, exponent: Value): Value {
  const times = settled(exponent)
  if (base.number.isZero()) return times.isNeg() ? divide(toValue(1), base) : toValue(times.isZero() ? 1 : 0)
  if (rounded(base).abs().log().times(times).abs().gte(MOST_DIGITS)) throw tooLarge()
  const fits =
    base.isExact &&
    times.isInt() &&
    times
      .abs()
      .times(base.number.sd())
      .lte(4 * MOST_DIGITS)
  if (!fits) return toValue(rounded(base).pow(times.isInt() ? times : rounded(exponent)), false)
  const whole = toValue(base.number.pow(times.abs()))
  return times.isNeg() ? divide(toValue(1), whole) : whole
}

export function wholeOf(value: Value): bigint {
  const number = settled(value)
  if (!number.isInt() || number.lt(0)) throw undefinedResult('这里需要非负整数')
  if (!value.isExact && number.e >= TRUSTED_DIGITS) throw tooLarge()
  return BigInt(number.toFixed())
}

/** `from × (from - step) × …`, with `count` factors. */
export function fallingProduct(from: bigint, count: bigint, step = 1n): bigint {
  if (count * BigInt(String(from).length) > 2 * MOST_DIGITS) throw tooLarge()
  let product = 1n
  for (let index = 0n; index < count; index++) product *= from - index * step
  return product
}

export function factorial(value: Value, step = 1n): Value {
  const whole = wholeOf(value)
  return toValue(String(fallingProduct(whole, (whole + step - 1n) / step, step)))
}

/** A number where one holds it exactly, and otherwise its digits as text. */
export function present({ number, isExact }: Value): number | string {
  const text = isExact ? number.toFixed() : number.toSD(SHOWN_DIGITS).toString()
  return String(Number(text)) === text && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text
}
