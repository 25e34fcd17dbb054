import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { inWorker } from '../../core/worker.ts'
import { defineTool } from '../../runtime/tool.ts'
import { text } from './fields.ts'
import { applyRegex, type Budget, type RegexJob, TooMuchWork } from './regex-work.ts'

/** Anything longer would stall every chat, and goes to a worker. */
const ON_THE_SPOT: Budget = { steps: 60_000, milliseconds: 10 }

interface Answer {
  value?: unknown
  failure?: Pick<Failure, 'kind' | 'message' | 'hint'>
}

const pattern = z.string().min(1).max(1000)
const flags = z.string().regex(/^[gimsu]{0,5}$/, '只能由 g、i、m、s、u 组成')

async function run(job: RegexJob, { signal }: { signal: AbortSignal }): Promise<unknown> {
  try {
    return applyRegex(job, ON_THE_SPOT)
  } catch (error) {
    if (!(error instanceof TooMuchWork)) throw error
  }
  const { value, failure } = await inWorker<Answer>('regex', job, signal)
  if (failure) throw new Failure(failure.kind, failure.message, { hint: failure.hint })
  return value
}

export const regexMatch = defineTool({
  name: 'regex_match',
  category: 'utils',
  description: '用正则表达式在文本里查找',
  effect: 'read',
  role: 'member',
  input: z.object({ text, pattern, flags: flags.default('gi') }),
  run,
})

export const regexReplace = defineTool({
  name: 'regex_replace',
  category: 'utils',
  description: '用正则表达式替换文本',
  effect: 'read',
  role: 'member',
  input: z.object({
    text,
    pattern,
    replacement: z.string().max(1000).describe('可用 $1、$<名字>、$&'),
    flags: flags.default('g'),
  }),
  run,
})
