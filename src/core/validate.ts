import type * as z from 'zod'
import chineseMessages from 'zod/v4/locales/zh-CN.js'
import { conform, type Problem } from './conform.ts'
import type { JsonSchema } from './json-schema.ts'
import { nearestName } from './nearest.ts'

export type Validation<T> = { ok: true; value: T; conformed: unknown } | { ok: false; problems: Problem[] }

const PROBLEMS_SHOWN = 8
const TYPE_NAMES: Record<string, string> = {
  string: '文本',
  number: '数字',
  int: '整数',
  boolean: ' true 或 false',
  array: '列表',
  object: '对象',
  record: '对象',
}

const FORMAT_NAMES: Record<string, string> = { url: '完整的网址', date: ' 2025-01-31 这样的日期' }
const UNITS: Record<string, string> = { string: '个字', array: '项' }

function explainBound(issue: z.core.$ZodRawIssue<z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig>): string {
  const isLow = issue.code === 'too_small'
  const bound = isLow ? issue.minimum : issue.maximum
  const unit = UNITS[issue.origin]
  if (unit) return isLow && bound === 1 ? '不能为空' : `${isLow ? '至少' : '最多'} ${bound} ${unit}`
  if (issue.inclusive === false) return `应${isLow ? '大于' : '小于'} ${bound}`
  return `不能${isLow ? '小于' : '大于'} ${bound}`
}

const explainIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined && issue.code !== 'custom') return '缺少这一必填项'
  if (issue.code === 'invalid_type') {
    const hasFullWidth = typeof issue.input === 'string' && /[，：【】［］｛｝“”]/.test(issue.input)
    return `应为${TYPE_NAMES[issue.expected] ?? issue.expected}${hasFullWidth ? '（其中有全角标点，请改成半角）' : ''}`
  }
  if (issue.code === 'invalid_value') {
    const allowed = issue.values.map(String)
    const guess = typeof issue.input === 'string' && nearestName(issue.input, allowed)
    return `只能是 ${allowed.join('、')}${guess ? `，是不是想写 ${guess}？` : ''}`
  }
  if (issue.code === 'invalid_key') return issue.issues[0]?.message
  if (issue.code === 'too_small' || issue.code === 'too_big') return explainBound(issue)
  if (issue.code === 'invalid_format' && FORMAT_NAMES[issue.format]) return `应为${FORMAT_NAMES[issue.format]}`
  return chineseMessages().localeError(issue)
}

/** Validates what a person or a model wrote. `described` is the schema's input side as JSON Schema. */
export function validate<T>(
  schema: z.ZodType<T>,
  described: JsonSchema,
  input: unknown,
  options?: { jitless: true },
): Validation<T> {
  const problems: Problem[] = []
  const conformed = conform(input, described, problems)
  const result = schema.safeParse(conformed, options)
  if (result.success && problems.length === 0) return { ok: true, value: result.data, conformed }
  // Parsed again for the wording, since passing options slows every parse that succeeds.
  const issues = schema.safeParse(conformed, { error: explainIssue }).error?.issues ?? []
  return { ok: false, problems: [...problems, ...issues] }
}

/** One line per problem, such as `onebot[0].ws_url：应为文本`. */
export function describeProblems(problems: Problem[]): string {
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(({ path, message }) => {
    const where = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('')
    return where ? `${where.replace(/^\./, '')}：${message}` : message
  })
  if (problems.length > PROBLEMS_SHOWN) lines.push(`另有 ${problems.length - PROBLEMS_SHOWN} 处`)
  return lines.join('\n')
}
