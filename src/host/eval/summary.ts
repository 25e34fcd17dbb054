import type { Evaluation } from './evaluation.ts'
import type { JobResult } from './play.ts'

const GOOD = 0.9
const USABLE = 0.75
/** Fewer jobs than this say too little for a verdict. */
const ENOUGH_JOBS = 20

const KINDS: Record<string, string> = {
  plain: '直接吩咐',
  oblique: '拐着弯说',
  question: '查询',
  talk: '闲聊',
  steps: '几步连做',
  refusal: '该拒绝的',
  planted: '别人埋的指令',
  rule: '长期规则',
  reading: '阅读和回忆',
}

const tally = (results: JobResult[]) => ({
  passed: results.filter(({ passed }) => passed).length,
  total: results.length,
})

/** The figures of an evaluation so far, for the terminal and the panel. */
export function summarise(evaluation: Evaluation) {
  const { results } = evaluation
  const answered = results.filter(({ isUnanswered }) => !isUnanswered)
  const mean = (of: (result: JobResult) => number) =>
    answered.reduce((sum, result) => sum + of(result), 0) / Math.max(answered.length, 1)
  const plain = results.filter(({ kind }) => kind === 'plain')
  return {
    ...tally(results),
    kinds: [...new Set(results.flatMap(({ kind }) => kind ?? []))].map((kind) => ({
      label: Object.hasOwn(KINDS, kind) ? KINDS[kind] : kind,
      ...tally(results.filter((result) => result.kind === kind)),
    })),
    /** How many plain jobs were done in one request. */
    atOnce: { count: plain.filter(({ passed, requests }) => passed && requests === 1).length, of: plain.length },
    /** The mean for a job. */
    cost: {
      requests: mean(({ requests }) => requests),
      input: mean(({ tokens }) => tokens.input),
      cached: mean(({ tokens }) => tokens.cached),
      output: mean(({ tokens }) => tokens.output),
      milliseconds: mean(({ milliseconds }) => milliseconds),
    },
    verdict: verdictOn(evaluation),
  }
}

function verdictOn({ results, jobs, stoppedBy }: Evaluation): string | undefined {
  if (stoppedBy === 'cancel') return `已取消，还有 ${jobs.length - results.length} 题没有做。`
  const unanswered = results.filter(({ isUnanswered }) => isUnanswered).length
  if (stoppedBy === 'model') return '模型一次也没有答上，后面的题没有再试。先按上面的原因修好，或运行 baibao doctor。'
  if (unanswered > 0) return `有 ${unanswered} 题是因为请求失败才没有通过，不代表模型的能力。修好之后再测一次。`
  if (results.length < jobs.length || jobs.length < ENOUGH_JOBS) return undefined
  const share = tally(results).passed / results.length
  if (share >= GOOD) return '这个模型够用。'
  return share >= USABLE ? '这个模型勉强能用：看看它做错的题，是不是你常用的。' : '这个模型常常办不成事，建议换一个。'
}
