import { Decimal } from 'decimal.js'
import {
  add,
  divide,
  factorial,
  fallingProduct,
  multiply,
  power,
  Rounded,
  remainder,
  rounded,
  settled,
  tooLarge,
  toValue,
  undefinedResult,
  type Value,
  wholeOf,
} from './arithmetic.ts'

const PI = toValue('3.14159265358979323846264338327950288419716939937510582', false)
const LARGEST_ANGLE = 1e15
const LARGEST_EXPONENT = 11_000
/** Smaller than this, a sine or cosine of a rounded angle is noise. */
const NOISE = 1e-32

export const CONSTANTS = new Map([
  ['pi', PI],
  ['e', toValue(Rounded.exp(1), false)],
])

export const DEGREE = divide(PI, toValue(180))

interface MathFunction {
  least: number
  most: number
  apply(first: Value, ...rest: Value[]): Value
}

const unary = (apply: (x: Value) => Value): MathFunction => ({ least: 1, most: 1, apply })
const binary = (apply: (x: Value, y: Value) => Value): MathFunction => ({ least: 2, most: 2, apply })
const variadic = (apply: MathFunction['apply']): MathFunction => ({ least: 1, most: Number.POSITIVE_INFINITY, apply })

function smooth(apply: (x: Decimal) => Decimal, largest = Number.POSITIVE_INFINITY) {
  return (x: Value): Value => {
    if (x.number.abs().gt(largest)) throw tooLarge()
    return toValue(apply(rounded(x)), false)
  }
}

/** Exact where the root is, as in √(2^200). */
function root(degree: 2 | 3) {
  return (x: Value): Value => {
    const Wide = Decimal.clone({ precision: Math.ceil(x.number.sd() / degree) + Rounded.precision })
    const found = degree === 2 ? Wide.sqrt(x.number) : Wide.cbrt(x.number)
    return toValue(found, x.isExact && found.sd() <= x.number.sd() && toValue(found).number.pow(degree).eq(x.number))
  }
}

const wave = (name: 'sin' | 'cos') =>
  smooth((x) => {
    const found = x[name]()
    return found.abs().lt(NOISE) && x.abs().gt(1) ? new Rounded(0) : found
  }, LARGEST_ANGLE)

function ln(x: Value): Value {
  if (x.number.lte(0)) throw undefinedResult('对数的真数和底数要大于 0')
  return toValue(rounded(x).ln(), false)
}

const rounding = (mode: Decimal.Rounding): MathFunction => ({
  least: 1,
  most: 2,
  apply: (x, places = toValue(0)) =>
    toValue(settled(x).toDP(Math.min(Number(wholeOf(places)), 1000), mode), x.isExact || x.number.e < 30),
})

const gcd = (a: bigint, b: bigint): bigint => {
  while (b > 0n) [a, b] = [b, a % b]
  return a
}

const foldWholes = (fold: (a: bigint, b: bigint) => bigint) =>
  variadic((...values) => values.reduce((a, b) => toValue(String(fold(wholeOf(a), wholeOf(b))))))

const choosing = (isOrdered: boolean) =>
  binary((x, y) => {
    const [n, k] = [wholeOf(x), wholeOf(y)]
    if (k > n) return toValue(0)
    const fewer = isOrdered || k < n - k ? k : n - k
    return toValue(String(fallingProduct(n, fewer) / (isOrdered ? 1n : fallingProduct(fewer, fewer))))
  })

const BY_NAMES: Record<string, MathFunction> = {
  sqrt: unary(root(2)),
  cbrt: unary(root(3)),
  abs: unary((x) => ({ ...x, number: x.number.abs() })),
  round: rounding(Decimal.ROUND_HALF_UP),
  floor: rounding(Decimal.ROUND_FLOOR),
  ceil: rounding(Decimal.ROUND_CEIL),
  trunc: rounding(Decimal.ROUND_DOWN),
  sin: unary(wave('sin')),
  cos: unary(wave('cos')),
  tan: unary((x) => {
    const cosine = wave('cos')(x)
    if (cosine.number.isZero()) throw undefinedResult('这个角没有正切')
    return divide(wave('sin')(x), cosine)
  }),
  cot: unary((x) => divide(wave('cos')(x), wave('sin')(x))),
  'asin arcsin': unary(smooth((x) => x.asin())),
  'acos arccos': unary(smooth((x) => x.acos())),
  'atan arctan': unary(smooth((x) => x.atan())),
  sinh: unary(smooth((x) => x.exp().minus(x.neg().exp()).div(2), LARGEST_EXPONENT)),
  cosh: unary(smooth((x) => x.exp().plus(x.neg().exp()).div(2), LARGEST_EXPONENT)),
  tanh: unary(smooth((x) => new Rounded(1).minus(new Rounded(2).div(x.times(2).exp().plus(1))), LARGEST_EXPONENT)),
  exp: unary(smooth((x) => x.exp(), LARGEST_EXPONENT)),
  ln: unary(ln),
  'lg log10': unary((x) => divide(ln(x), ln(toValue(10)))),
  log2: unary((x) => divide(ln(x), ln(toValue(2)))),
  log: { least: 1, most: 2, apply: (x, base) => (base ? divide(ln(x), ln(base)) : ln(x)) },
  hypot: binary((x, y) => root(2)(add(multiply(x, x), multiply(y, y)))),
  pow: binary(power),
  mod: binary(remainder),
  'factorial fact': unary((x) => factorial(x)),
  'c comb ncr combinations': choosing(false),
  'a p perm npr permutations': choosing(true),
  gcd: foldWholes(gcd),
  lcm: foldWholes((a, b) => (a * b) / (gcd(a, b) || 1n)),
  min: variadic((...values) => values.reduce((a, b) => (b.number.lt(a.number) ? b : a))),
  max: variadic((...values) => values.reduce((a, b) => (b.number.gt(a.number) ? b : a))),
  sum: variadic((...values) => values.reduce(add)),
  'avg mean average': variadic((...values) => divide(values.reduce(add), toValue(values.length))),
}

export const FUNCTIONS = new Map(
  Object.entries(BY_NAMES).flatMap(([names, definition]) => names.split(' ').map((name) => [name, definition])),
)
