import { runInNewContext } from 'node:vm'
import { Failure, messageOf } from '../../core/failure.ts'
import { compileRegex } from '../../core/linear-regex.ts'
import { LONGEST_TEXT } from './fields.ts'

const MATCHES_SHOWN = 200
/** Lookahead, back-references and `\p{Script=Han}`, which the linear engine lacks. */
const NEEDS_BACKTRACKING = /^(?:\\.|[^\\])*?(?:\(\?[=!]|\\[1-9k]|\\[pP]\{\w+=)/s

/** As `RegExp.exec` gives it: the match, and then each group. */
type Match = (string | null | undefined)[] & { index: number; groups?: Record<string, string | null> | undefined }

export interface RegexJob {
  text: string
  pattern: string
  flags: string
  /** Without it, the matches are listed. */
  replacement?: string
}

export interface Budget {
  /** One pass takes at most the program's size times the text's length. */
  steps: number
  /** Finding every match takes many passes. */
  milliseconds: number
  /** Only a worker may: nothing bounds JavaScript's own engine but the clock. */
  mayBacktrack?: true
}

export class TooMuchWork extends Failure {
  constructor() {
    super('limit', '这个正则配上这么长的文本，计算量太大', { hint: '缩短文本或简化正则' })
  }
}

export function applyRegex(job: RegexJob, budget: Budget): unknown {
  const finish = (found: Iterable<Match>) =>
    job.replacement === undefined ? listed(found) : replaced(found, job.text, job.replacement)
  if (!NEEDS_BACKTRACKING.test(job.pattern)) return finish(matchesOf(job, budget))
  if (!budget.mayBacktrack) throw new TooMuchWork()
  try {
    return runInNewContext('work()', { work: () => finish(backtracked(job)) }, { timeout: budget.milliseconds })
  } catch (error) {
    if (error instanceof SyntaxError) throw new Failure('param', `正则写得不对：${messageOf(error)}`)
    throw error instanceof Failure ? error : new TooMuchWork()
  }
}

function backtracked({ text, pattern, flags }: RegexJob): Iterable<Match> {
  const regex = new RegExp(pattern, /\\p\{/i.test(pattern) && !flags.includes('u') ? `${flags}u` : flags)
  return regex.global ? text.matchAll(regex) : [regex.exec(text)].filter((match) => match !== null)
}

function* matchesOf({ text, pattern, flags }: RegexJob, budget: Budget): Generator<Match> {
  const regex = compileRegex(pattern, flags)
  if (regex.programSize() * text.length > budget.steps) throw new TooMuchWork()
  const deadline = performance.now() + budget.milliseconds
  for (const matcher = regex.matcher(text); matcher.find(); ) {
    const texts = Array.from({ length: matcher.groupCount() + 1 }, (_text, group) => matcher.group(group))
    yield Object.assign(texts, {
      index: matcher.start(),
      groups: matcher.hasNamedGroups ? matcher.getNamedGroups() : undefined,
    })
    if (!flags.includes('g')) return
    if (performance.now() > deadline) throw new TooMuchWork()
  }
}

function listed(found: Iterable<Match>) {
  const matches = []
  let count = 0
  for (const match of found) {
    if (++count > MATCHES_SHOWN) continue
    const groups = match.slice(1).map((group) => group ?? null)
    matches.push({ match: match[0], index: match.index, groups: groups.length > 0 ? groups : undefined })
  }
  return { count, matches, note: count > MATCHES_SHOWN ? `只列出前 ${MATCHES_SHOWN} 处` : undefined }
}

function replaced(found: Iterable<Match>, text: string, replacement: string): string {
  const pieces = replacement.split(/(\$(?:[$&]|\d\d?|<\w+>))/).filter(Boolean)
  let result = ''
  let copied = 0
  for (const match of found) {
    result += text.slice(copied, match.index)
    for (const piece of pieces) {
      result += expanded(piece, match)
      if (result.length > 2 * LONGEST_TEXT) throw new Failure('limit', `替换后会超过 ${2 * LONGEST_TEXT} 个字符`)
    }
    copied = match.index + (match[0]?.length ?? 0)
  }
  return result + text.slice(copied)
}

/** One piece of a replacement, read as JavaScript reads it. */
function expanded(piece: string, match: Match): string {
  if (piece === '$$') return '$'
  if (piece === '$&') return match[0] ?? ''
  const [, digits, name] = /^\$(?:(\d\d?)|<(\w+)>)$/.exec(piece) ?? []
  if (name) return match.groups ? (match.groups[name] ?? '') : piece
  const group = [digits, digits?.[0]].find((index) => Number(index) >= 1 && Number(index) < match.length)
  return group ? (match[Number(group)] ?? '') + piece.slice(1 + group.length) : piece
}
