import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testApp } from '../../../test/support/app.ts'
import { present } from './calculator/arithmetic.ts'
import { evaluate } from './calculator/evaluate.ts'

function calculate(expression) {
  try {
    return String(present(evaluate(expression).value))
  } catch (error) {
    if (!error.kind) throw error
    return error.kind
  }
}

const EXAMPLES = `
1024 :: 2^10 | 2**10 | 2¹⁰ | ２＾１０ | 2……10 | 2的10次方 | pow(2,10) | 0x400 | 1,024
12 :: 3×4 | 3x4 | 3 X 4 | 3＊4 | 3乘以4 | 3·4 | 3×4＝ | 3*4=? | 3(4) | (1+2)(4) | lcm(4,6) | 3乘4等于多少？
5 :: 10÷2 | 10／2 | 10除以2 | √25 | √(3²+4²) | 根号25 | abs(−5) | 25^0.5 | cbrt(125) | Math.sqrt(25) | avg(4,6) | 2。5*2
1000 :: 1e3 | 1E+3 | 10³ | 0.1万 | sqrt(1,000,000) | max(1,000,1000)
9 :: （1+2）*3 | 【1+2】×3 | {[1+2]*3} | 3的平方 | 9
0.3 :: 0.1+0.2 | 10%+20% | 30％ | 1-0.7 | 300‰ | .1*3
1 :: 1/3*3 | 10%3 | 10 mod 3 | 0! | floor(1/3*3) | ln(e) | tan(45°) | sin(π/2) | 0^0 | 2^100%3 | √2×√2-1
0 :: sin(pi) | cos(90°) | 1/3*3-1 | -0 | C(2,3) | 0.1+0.2-0.3
0.5 :: sin(30°) | sin30度 | 2^-1 | ½ | 2⁻¹ | 50%
1.5 :: 1½ | 3/2
120 :: 5! | 5！ | 100+20% | 150-20% | 600×20% | C(10,3) | A(6,3) | 5的阶乘
15 :: 5!! | gcd(45,60)
3 :: lg1000 | log10(1000) | log2(8) | log(27,3) | round(2.5) | 27^(1/3)
-4 :: -2^2 | -2² | 2*-2 | 1--(-5)
512 :: 五百一十二 | 2的(4+5)次方 | 八的立方 | 5百+12 | 1024的二分之一 | ¥500+12元 | 计算500+12是多少
30 :: 200的百分之15 | 两百的15% | 50打6折 | 40×75折 | 40打七点五折 | 900开根号 | 27000的立方根 | 负5乘负6 | 10除以三分之一
3 :: log₂8 | log₃(27) | log_2(8) | 7 % -4 | 27的1/3次方 | hypot(3,4)-2 | 3cot(45°)+tanh(0)
512 :: 2^3^2
1.01 :: round(1.005,2)
0.33333333333333333333 :: 1/3
1.4142135623730950488 :: sqrt(2)
6.2831853071795864769 :: 2π | 2pi
9007199254740993 :: 2^53+1
1267650600228229401496703205376 :: 2^100 | sqrt(2^200) | 2^200/2^100
15511210043330985984000000 :: 25!
0.0000000000000000000000000000007888609052210118054117285652827862296732064351090230047702789306640625 :: 1/2^100 | 2^-100
param :: 1/0 | 5 mod 0 | 0^-1 | sqrt(-1) | (-8)^0.5 | ln(0) | log(2,1) | tan(90°) | asin(2) | (-1)! | 1.5! | 1+ | (1+2 | 1+2) | 1 2 | 1,2 | 1.2.3 | 3除6 | 你好 | x+1 | 2x+1=5 | process.exit() | constructor | pow(2) | max() | 101₂ | 两三加一 | 一万二 | 100打10折
limit :: 9^9^9 | 10^10000 | 100000! | 1e999999999999999999 | 1e-9999 | 0.1^99999 | exp(1e9) | sin(1e300) | C(1e9,5e8) | (99!)!`

test('it takes what people type, exactly, and refuses the rest', () => {
  const rows = EXAMPLES.trim()
    .split('\n')
    .map((line) => line.split(' :: '))
  const wrong = rows.flatMap(([expected, all]) => all.split(' | ').filter((each) => calculate(each) !== expected))
  expect(wrong.map((expression) => `${expression} gave ${calculate(expression)}`)).toEqual([])
})

test('whole numbers of any length agree with BigInt', () => {
  const whole = fc.bigInt({ min: -(10n ** 80n), max: 10n ** 80n })
  fc.assert(
    fc.property(whole, whole, whole.filter(Boolean), fc.nat(9), (a, b, c, power) => {
      expect(calculate(`${a}*${b}-(${c})^${power}`)).toBe(String(a * b - c ** BigInt(power)))
      expect(calculate(`${a * c}/${c}+${b} mod ${c}`)).toBe(String(a + (b % c)))
    }),
  )
})

test('any jumble gives a number or a refusal', () => {
  const pieces = fc.constantFrom(
    ...'0 1 9 .5 99999 1e40 1e-40 + - * / ^ % ! ( ) , ° e pi sin tan asin ln sqrt exp round( C( mod'.split(' '),
  )
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 7 }), (jumble) => {
      expect(calculate(jumble.join(''))).toMatch(/^(param|limit|-?\d+(\.\d+)?(e[+-]\d+)?)$/)
    }),
    { numRuns: 2000 },
  )
})

test('the tool gives a number where one is exact, and says how it read log', async () => {
  const { run, text } = await testApp()
  expect(await run('calculate', { expression: '0.1+0.2' })).toEqual({ result: 0.3 })
  expect((await run('calculate', { expression: '1000!' })).result).toHaveLength(2568)
  expect(await text('calculate', { expression: 'log(100)' })).toMatch(/4\.605.*自然对数/s)
  expect(await text('calculate', { expression: 'sin(30)' })).toMatch(/-0\.988.*弧度/s)
  expect(await text('calculate', { expression: `${'('.repeat(499)}1${')'.repeat(499)}` })).toBe('result: 1')
})
