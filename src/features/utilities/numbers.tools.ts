import { Decimal } from 'decimal.js'
import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'
import { inCapitals, inWords } from './chinese-numbers.ts'

const CURRENCY_NAMES: Record<string, string> = {
  RMB: 'CNY',
  '¥': 'CNY',
  元: 'CNY',
  人民币: 'CNY',
  $: 'USD',
  美元: 'USD',
  '€': 'EUR',
  欧元: 'EUR',
  '£': 'GBP',
  英镑: 'GBP',
  日元: 'JPY',
  港币: 'HKD',
  港元: 'HKD',
}

const currency = z
  .string()
  .max(10)
  .overwrite((given) => {
    const name = given.normalize('NFKC').trim().toUpperCase()
    return CURRENCY_NAMES[name] ?? name
  })
  .refine((code) => Intl.supportedValuesOf('currency').includes(code), '应为货币代码，如 CNY、USD')

export const formatNumber = defineTool({
  name: 'format_number',
  category: 'basic',
  description: '把数字写成千分位、中文数字或金额（含人民币大写）',
  effect: 'read',
  role: 'member',
  input: z.object({
    number: z.number().refine((value) => Math.abs(value) <= Number.MAX_SAFE_INTEGER, '太大了，末几位已经不准'),
    format: z.enum(['thousand', 'chinese', 'currency']).optional(),
    currency: currency.optional().describe('默认 CNY'),
  }),
  unused: ({ format }) => ({ currency: format === 'thousand' }),
  run({ number, currency, format = currency ? 'currency' : 'thousand' }) {
    const exact = new Decimal(number)
    const digits = exact.toFixed()
    if (format === 'thousand')
      return { formatted: digits.replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US')) }
    const capitals = (currency ?? 'CNY') === 'CNY' ? inCapitals(exact.toFixed(2)) : undefined
    if (format === 'chinese') return { formatted: inWords(digits), capitals }
    // Given as text, 1.005 is rounded as written and not as the binary number nearest to it.
    const money = new Intl.NumberFormat('zh-CN', { style: 'currency', currency: currency ?? 'CNY' })
    return { formatted: money.format(digits as `${number}`), capitals }
  },
})
