import { ConfigFile } from '../../core/config-file.ts'
import { Failure } from '../../core/failure.ts'
import { findHome, foldersOf } from '../../core/home.ts'
import { builtCatalog } from '../../host/catalog/built.ts'
import { Evaluation } from '../../host/eval/evaluation.ts'
import type { JobResult } from '../../host/eval/play.ts'
import { summarise } from '../../host/eval/summary.ts'
import { configSchema } from '../../host/features.ts'
import { stopRequested } from '../signals.ts'

const MOST_PARALLEL = 100

interface Options {
  home?: string
  model?: string
  jobs?: string
  parallel: string
  json?: boolean
}

export async function evaluate({ home, model, jobs, json, ...options }: Options): Promise<number> {
  const parallel = Number(options.parallel)
  if (!Number.isInteger(parallel) || parallel < 1 || parallel > MOST_PARALLEL) {
    throw new Failure('param', `--parallel 应为 1 到 ${MOST_PARALLEL} 的整数`)
  }
  const { config } = new ConfigFile(foldersOf(findHome(home)).configFile, configSchema)
  const evaluation = new Evaluation(config, builtCatalog(), { model, jobsFile: jobs, parallel })
  const total = evaluation.jobs.length
  const print = json ? console.error : console.log

  print(`用 ${total} 道题评测 ${evaluation.model}。在模拟器上进行，不碰真实的 QQ 和你的数据，但会花掉模型的 token。\n`)
  evaluation.judged.on((result) => print(`[${evaluation.results.length}/${total}] ${describeResult(result)}`))
  void stopRequested().then(() => evaluation.cancel())
  await evaluation.run()

  print(`\n${describeSummary(evaluation)}`)
  const report = reportOf(evaluation)
  if (json) console.log(JSON.stringify(report))
  return report.passed === total ? 0 : 1
}

const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(1)} 秒`

function describeResult({ name, say, passed, faults, transcript, requests, milliseconds }: JobResult): string {
  const heading = `${passed ? '通过' : '失败'}  ${name}（${requests} 次请求，${seconds(milliseconds)}）`
  if (passed) return heading
  const steps = transcript.length > 0 ? transcript : ['没有调用工具，也没有说话']
  const lines = [
    `请求：${say}`,
    ...faults.map((fault) => `问题：${fault}`),
    '经过：',
    ...steps.map((step) => `  ${step}`),
  ]
  return [heading, ...lines].join('\n    ')
}

function describeSummary(evaluation: Evaluation): string {
  const { passed, total, kinds, atOnce, cost, verdict } = summarise(evaluation)
  const [input, cached, output] = [cost.input, cost.cached, cost.output].map(Math.round)
  const tokens = `输入 ${input} token（其中 ${cached} 命中缓存），输出 ${output} token`
  return [
    `通过 ${passed}/${total}（${Math.floor((100 * passed) / Math.max(total, 1))}%）`,
    ...kinds.map((kind) => `  ${kind.label} ${kind.passed}/${kind.total}`),
    atOnce.of > 0 && `直接吩咐的 ${atOnce.of} 题里，${atOnce.count} 题一次请求就办成了`,
    cost.requests > 0 && `平均每题：${cost.requests.toFixed(1)} 次请求，${seconds(cost.milliseconds)}，${tokens}`,
    verdict,
  ]
    .filter(Boolean)
    .join('\n')
}

/** `total` counts every job, so that a run which stopped early cannot pass for a whole one. */
function reportOf({ results, jobs }: Evaluation) {
  return {
    passed: results.filter(({ passed }) => passed).length,
    total: jobs.length,
    jobs: results.map(({ name, passed, requests, tokens, milliseconds }) => ({
      name,
      passed,
      requests,
      input_tokens: tokens.input,
      milliseconds,
    })),
  }
}
