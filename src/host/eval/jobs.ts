import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import * as z from 'zod'
import type { Problem } from '../../core/conform.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import { jsonIn } from '../../core/json.ts'
import { isRecord, type JsonSchema } from '../../core/json-schema.ts'
import { nearestName } from '../../core/nearest.ts'
import { readTextFile } from '../../core/text-file.ts'
import { describeProblems, validate } from '../../core/validate.ts'
import { ROLES } from '../../runtime/roles.ts'

/** A file that is not JSON Lines at all has a fault on every line. */
const LINES_REPORTED = 5

const words = z.string().trim().min(1, '不能是空的')
const person = z.union([words, z.int()]).transform(String)

const call = z.object({
  /** Null stands for no write but speech. */
  tool: words.nullable(),
  arguments: z.record(z.string(), z.unknown()).default({}),
})

const earlierMessage = z.union(
  [
    z.tuple([
      person,
      z.union([words, z.strictObject({ file: words })]),
      z.strictObject({ hours_ago: z.number().nonnegative() }).optional(),
    ]),
    z.strictObject({ chatter: z.int().min(1).max(2000) }),
  ],
  { error: '应形如 ["小明", "他说的话"]' },
)

const job = z.object({
  name: words,
  kind: words.optional(),
  as: z.enum(ROLES).default('member'),
  before: z.array(earlierMessage).default([]),
  applicants: z.array(z.tuple([person, z.string()])).default([]),
  earlier: z.array(words).default([]),
  history_tokens: z.int().nonnegative().optional(),
  quote: z.int().positive().optional(),
  say: words,
  expect: z.union([call, z.array(call).min(1)], {
    error: '应为 {"tool": "工具名"}、这样的列表，或 {"tool": null}',
  }),
  also: z.array(z.union([call, z.array(call).min(1)])).default([]),
  only: z.boolean().default(false),
  says: z.union([words, z.array(words)]).default([]),
})

export type ExpectedCall = z.output<typeof call>

/** One line of a jobs file. docs/reference/models.md explains the fields. */
export interface Job extends Omit<z.output<typeof job>, 'expect' | 'also' | 'says'> {
  /** Each must be met, by any one of its calls. */
  steps: ExpectedCall[][]
  says: RegExp[]
  /** Where the files that it posts are. */
  folder: string
}

let described: JsonSchema | undefined

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile()

/** Reads a whole jobs file, or throws with its bad lines. */
export function readJobs(path: string, toolNames: string[]): Job[] {
  if (!isFile(path)) throw new Failure('config', `没有 ${path} 这个文件`)
  const jobs: Job[] = []
  const faults: string[] = []
  for (const [index, line] of readTextFile(path).split('\n').entries()) {
    if (!line.trim()) continue
    try {
      jobs.push(parseJob(line.trim(), dirname(path), toolNames))
    } catch (error) {
      faults.push(messageOf(error).replace(/^/gm, `第 ${index + 1} 行：`))
      if (faults.length === LINES_REPORTED) break
    }
  }
  const hint =
    '一行写一道题，例如 {"name": "禁言", "as": "manager", "say": "禁言小明", "expect": {"tool": "mute_member"}}'
  if (faults.length > 0) throw new Failure('config', `${path} 有误：\n${faults.join('\n')}`, { hint })
  if (jobs.length === 0) throw new Failure('config', `${path} 里一道题也没有`, { hint })
  return jobs
}

function parseJob(line: string, folder: string, toolNames: string[]): Job {
  described ??= z.toJSONSchema(job, { io: 'input' }) as JsonSchema
  const parsed = validate(job, described, parseLine(line))
  if (!parsed.ok) throw new Error(describeProblems(parsed.problems))
  const { expect, also, says, ...rest } = parsed.value
  const isSpeechAlone = 'tool' in expect && expect.tool === null
  const steps = [...(isSpeechAlone ? [] : [expect]), ...also].map((step) => [step].flat())
  const read = { ...rest, steps, only: rest.only || isSpeechAlone, says: [says].flat().map(patternOf), folder }
  const problems = problemsOf(read, toolNames)
  if (problems.length > 0) throw new Error(describeProblems(problems))
  return read
}

function parseLine(line: string): unknown {
  const value = jsonIn(line)
  if (value !== undefined) return value
  const isFullWidth = /[“”]\s*[:：]|["”]\s*[：，]/.test(line)
  const clue = isFullWidth ? '引号、冒号和逗号要用半角的' : '一道题写成一行，不带注释、代码块标记和多余的逗号'
  throw new Error(`不是完整的一条 JSON（${clue}）`)
}

export function patternOf(source: unknown): RegExp {
  try {
    return new RegExp(String(source), 'is')
  } catch {
    throw new Error(`${source} 不是有效的正则表达式`)
  }
}

/** What the schema cannot see: the tools, files and messages that a job refers to. */
function problemsOf({ steps, before, quote, folder }: Job, toolNames: string[]): Problem[] {
  const problems: Problem[] = []
  const needMessage = (field: string, position: unknown) => {
    if (Array.isArray(before[Number(position) - 1])) return
    problems.push({ path: [field], message: `before 里没有第 ${position} 条消息` })
  }
  if (quote) needMessage('quote', quote)
  for (const { tool, arguments: args } of steps.flat()) {
    if (tool !== null && !toolNames.includes(tool)) {
      const guess = nearestName(tool, toolNames)
      problems.push({ path: ['expect'], message: `没有叫 ${tool} 的内置工具${guess ? `，是不是想写 ${guess}？` : ''}` })
    }
    for (const value of Object.values(args).filter(isRecord)) {
      if ('$matches' in value) patternOf(value.$matches)
      if ('$message' in value) needMessage('expect', value.$message)
    }
  }
  for (const [, content] of before.filter((entry) => Array.isArray(entry))) {
    if (typeof content === 'string' || isFile(resolve(folder, content.file))) continue
    problems.push({ path: ['before'], message: `没有 ${resolve(folder, content.file)} 这个文件` })
  }
  return problems
}
