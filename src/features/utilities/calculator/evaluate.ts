import { Failure } from '../../../core/failure.ts'
import { CHINESE_NUMERAL, numberOf } from '../../../time-phrases/numerals.ts'
import { add, divide, factorial, multiply, negate, power, remainder, toValue, type Value } from './arithmetic.ts'
import { CONSTANTS, DEGREE, FUNCTIONS } from './functions.ts'

const BUDGET_MS = 250
/** Not the 百 of 百分之, nor the 千 of 5千. */
const SPELT_NUMBER = new RegExp(`(?![百千])${CHINESE_NUMERAL}+(?:点${CHINESE_NUMERAL}+)?`, 'g')

/** What keyboards, calculators and speech make of each operator. Applied in order, after NFKC. */
const SPELLINGS: [RegExp, string][] = [
  [/(?:=|等于|是)(?:多少|几)?呢?\s*\??\s*$|[。;]$|^\s*=|^计算|math\.|[¥$]|(?<=[\d百千万亿])元/g, ''],
  [/(?<=\d)。(?=\d)/g, '.'],
  [/百分之([\d.]+)/g, '$1%'],
  [/([\d.]+)分之([\d.]+)/g, '($2/$1)'],
  [/负([\d.]+)/g, '(-$1)'],
  [/(?:打|[*×x]\s*)(\d)\.?([1-9]?)折/g, '*0.$1$2'],
  [/的(?=[\d.]+%|\([\d.]+\/[\d.]+\)(?!次))/g, '*'],
  [/的平方根|开(?:平方|根号)/g, '^0.5'],
  [/的立方根|开立方/g, '^(1/3)'],
  [/的?平方/g, '^2'],
  [/的?立方/g, '^3'],
  [/的([^的]+?)次[方幂]/g, '^($1)'],
  [/(?<=\s)%(?=\s+-\d)/g, 'mod'],
  [/的阶乘/g, '!'],
  // Shift and 6 on a Chinese keyboard types an ellipsis.
  [/\*\*|\.{6}/g, '^'],
  [/[×✕✖·∙⋅∗]\ufe0f?|乘[以上]?|(?<!(?<![\d.])0)(?<![a-z])x(?![a-z])/g, '*'],
  [/[÷⁄∕➗]|除以/g, '/'],
  [/[−–—➖]|减去?/g, '-'],
  [/➕|加上?/g, '+'],
  [/[[{【]/g, '('],
  [/[\]}】]/g, ')'],
  [/π/g, ' pi '],
  [/√|根号下?/g, ' sqrt '],
  [/∛/g, ' cbrt '],
  [/度|deg(?![a-z])/g, '°'],
]

const SUFFIXES = new Map([
  ['°', DEGREE],
  ['‰', toValue('0.001')],
  ['百', toValue(100)],
  ['千', toValue(1000)],
  ['万', toValue(1e4)],
  ['亿', toValue(1e8)],
])

const PLAIN_NUMBER = /0x[\da-f]+|0b[01]+|0o[0-7]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/y
const GROUPED_NUMBER = /[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)/y
const NAME = /log(?:10|2)(?=\s*\()|[a-z]+/y

function normalise(expression: string): string {
  // NFKC would turn 2² into 22, log₂8 into log28, and 1½ into 11⁄2.
  const folded = expression
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, '^$&')
    .replace(/(\d*)([¼-¾⅐-⅞])/g, '(0$1+$2)')
    .replace(/[₀-₉]+/g, '_$& ')
    .normalize('NFKC')
    .toLowerCase()
    .replace(SPELT_NUMBER, (spelt) => (Number.isNaN(numberOf(spelt)) ? spelt : String(numberOf(spelt))))
  return SPELLINGS.reduce((text, [pattern, spelling]) => text.replace(pattern, spelling), folded)
}

/** A value, and whether it was written as a percentage and nothing more. */
type Operand = Value & { isPercentage?: boolean }

/** Recursive descent, which works each value out as it reads it. */
class Calculation {
  readonly #text: string
  readonly #deadline = performance.now() + BUDGET_MS
  #position = 0
  /** Within a function's brackets, where a comma parts arguments rather than thousands. */
  #isInCall = false
  /** How it read what people mean in two ways. */
  readonly notes = new Set<string>()

  constructor(expression: string) {
    this.#text = normalise(expression)
  }

  evaluate(): Value {
    const value = this.#sum()
    if (this.#rest) throw this.#unexpected()
    return value
  }

  #sum(): Value {
    let total = this.#product()
    for (let sign = this.#take(/[+-]/y); sign; sign = this.#take(/[+-]/y)) {
      const next = this.#product()
      // As on a pocket calculator, 200 + 10% is 220.
      const change = next.isPercentage && !total.isPercentage ? multiply(total, next) : next
      total = {
        ...add(total, sign === '-' ? negate(change) : change),
        isPercentage: total.isPercentage && next.isPercentage,
      }
    }
    return total
  }

  #product(): Operand {
    let value = this.#signed()
    for (;;) {
      if (this.#take(/\*/y)) value = multiply(value, this.#signed())
      else if (this.#take(/\//y)) value = divide(value, this.#signed())
      else if (this.#take(/%|mod(?![a-z])/y)) value = remainder(value, this.#signed())
      else if (/^[(a-z]/.test(this.#rest)) value = multiply(value, this.#power())
      else return value
    }
  }

  #signed(): Operand {
    const sign = this.#take(/[+-]/y)
    if (!sign) return this.#power()
    const value = this.#signed()
    return sign === '-' ? { ...value, ...negate(value) } : value
  }

  #power(): Operand {
    const base = this.#suffixed()
    return this.#take(/\^/y) ? power(base, this.#signed()) : base
  }

  #suffixed(): Operand {
    let value: Operand = this.#atom()
    for (;;) {
      // Before another number, % is the remainder.
      const suffix = this.#take(/!!?|[°‰百千万亿]|%(?!\s*[\d.(a-z])/y)
      if (!suffix) return value
      if (suffix === '%') value = { ...multiply(value, toValue('0.01')), isPercentage: true }
      else {
        const factor = SUFFIXES.get(suffix)
        value = factor ? multiply(value, factor) : factorial(value, BigInt(suffix.length))
      }
    }
  }

  #atom(): Value {
    const digits = (!this.#isInCall && this.#take(GROUPED_NUMBER)) || this.#take(PLAIN_NUMBER)
    if (digits)
      return toValue(
        /e[+-]?\d{6}/.test(digits) && !digits.startsWith('0x') ? Number.POSITIVE_INFINITY : digits.replaceAll(',', ''),
      )
    if (this.#take(/\(/y)) return this.#closed(this.#sum())
    const name = this.#take(NAME)
    if (!name) throw this.#unexpected()
    return CONSTANTS.get(name) ?? this.#call(name)
  }

  #call(name: string): Value {
    const definition = FUNCTIONS.get(name)
    if (!definition)
      throw new Failure('param', `不认识 ${name}`, {
        hint: `可用 ${[...CONSTANTS.keys(), ...FUNCTIONS.keys()].join(' ')}`,
      })
    const base = name === 'log' && this.#take(/_\d+/y)
    const args = this.#take(/\(/y) ? this.#arguments(definition.most > 1) : ([this.#suffixed()] as [Value])
    if (base) args.push(toValue(base.slice(1)))
    if (args.length < definition.least || args.length > definition.most)
      throw new Failure('param', `${name} 的参数个数不对`)
    if (name === 'log' && args.length === 1) this.notes.add('log 按自然对数算，常用对数写 lg')
    if (/^(sin|cos|tan|cot)$/.test(name) && args[0].isExact && args[0].number.abs().gte(10))
      this.notes.add('角按弧度算，角度写成 30°')
    return definition.apply(...args)
  }

  #arguments(takesSeveral: boolean): [Value, ...Value[]] {
    const wasInCall = this.#isInCall
    this.#isInCall ||= takesSeveral
    const args: [Value, ...Value[]] = [this.#sum()]
    while (this.#take(/,/y)) args.push(this.#sum())
    this.#isInCall = wasInCall
    return this.#closed(args)
  }

  #closed<T>(value: T): T {
    if (!this.#take(/\)/y)) throw this.#rest ? this.#unexpected() : new Failure('param', '算式少了右括号')
    return value
  }

  get #rest(): string {
    return this.#text.slice(this.#position).trimStart()
  }

  #take(token: RegExp): string | undefined {
    if (performance.now() > this.#deadline) throw new Failure('limit', '这个算式的计算量太大')
    token.lastIndex = this.#text.length - this.#rest.length
    const found = token.exec(this.#text)?.[0]
    if (found) this.#position = token.lastIndex
    return found
  }

  #unexpected(): Failure {
    const problem = this.#rest ? `算式从“${this.#rest.slice(0, 20)}”起读不懂` : '算式没有写完'
    return new Failure('param', problem, { hint: '例如 (1+2)×3、2^10、5!、200×15%、sqrt(2)、sin(30°)' })
  }
}

export function evaluate(expression: string): { value: Value; notes: string[] } {
  const calculation = new Calculation(expression)
  return { value: calculation.evaluate(), notes: [...calculation.notes] }
}
