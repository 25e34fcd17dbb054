import { RE2JS } from 're2js'
import { Failure, messageOf } from './failure.ts'

const FLAGS = { i: RE2JS.CASE_INSENSITIVE, m: RE2JS.MULTILINE, s: RE2JS.DOTALL }

/** A caller's pattern in JavaScript's syntax, for an engine that never backtracks. */
export function compileRegex(source: string, options: string): RE2JS {
  const bits = Object.entries(FLAGS).reduce((all, [flag, bit]) => all | (options.includes(flag) ? bit : 0), 0)
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source), bits | RE2JS.LOOKBEHINDS)
  } catch (error) {
    throw new Failure('param', `正则写得不对：${messageOf(error)}`, {
      hint: '不支持 (?=…)、(?!…) 和 \\1，可以改用捕获组',
    })
  }
}
