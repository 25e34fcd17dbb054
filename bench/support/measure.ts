import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'

/** Tokens as o200k counts them. */
export const tokens = (value) => countTokens(typeof value === 'string' ? value : JSON.stringify(value))

export function percentile(samples, fraction) {
  const sorted = samples.toSorted((a, b) => a - b)
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))]
}

export const median = (samples) => percentile(samples, 0.5)

/** Milliseconds taken by each of `count` runs, one after another. */
export async function timeEach(count, work) {
  const samples = []
  for (let index = 0; index < count; index++) {
    const started = performance.now()
    await work(index)
    samples.push(performance.now() - started)
  }
  return samples
}

export function residentMegabytes(pid) {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024
}

/** The processor time that a process's threads have had. Linux only. */
export function cpuMilliseconds(pid) {
  const spent = (thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10)
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + spent(thread), 0) / 1e6
}

/** The most that the process held while `work` ran. Linux keeps the exact mark; elsewhere it is sampled. */
export async function peakMegabytes(pid, work) {
  let peak = 0
  const isLinux = process.platform === 'linux'
  const timer = setInterval(() => {
    if (!isLinux) peak = Math.max(peak, residentMegabytes(pid))
  }, 50)
  await work().finally(() => clearInterval(timer))
  return isLinux ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024 : peak
}
