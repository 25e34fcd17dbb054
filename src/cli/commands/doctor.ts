import { statSync } from 'node:fs'
import { Failure } from '../../core/failure.ts'
import { commandFailure } from '../../core/file-access.ts'
import { findHome } from '../../core/home.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { builtCatalog } from '../../host/catalog/built.ts'
import { FEATURES } from '../../host/features.ts'
import { findHost } from '../../host/find.ts'
import { openStandalone } from '../../host/home.ts'
import type { Finding } from '../../runtime/finding.ts'

const MARKS = { pass: '通过', fail: '失败', note: '提示' }

const failed = (subject: string, error: unknown): Finding[] => [
  { status: 'fail', subject, detail: String(commandFailure(error)) },
]

export async function doctor(options: { home?: string; online?: boolean }): Promise<number> {
  let failures = 0
  const report = (findings: Finding[]) => {
    for (const { status, subject, detail } of findings) {
      console.log(maskSecrets(`${MARKS[status]}  ${subject}：${detail.replaceAll('\n', '\n      ')}`))
      if (status === 'fail') failures++
    }
  }

  try {
    const home = findHome(options.home)
    if ((options.home || process.env.BAIBAO_HOME) && !statSync(home, { throwIfNoEntry: false })) {
      throw new Failure('config', `主目录 ${home} 不存在`, {
        hint: '核对 --home 或 BAIBAO_HOME；新的主目录由 baibao start 创建',
      })
    }
    const { root, account } = await openStandalone(home, builtCatalog())
    const examination = { root, account, online: options.online ?? false, host: await findHost(home) }
    const checks = await Promise.all(FEATURES.flatMap(({ doctor }) => doctor?.() ?? []))
    const running = checks.map((check) => check(examination).catch((error) => failed('检查', error)))
    for (const findings of running) report(await findings)
    await root.close()
  } catch (error) {
    report(failed('配置', error))
  }
  console.log(failures === 0 ? '\n全部通过' : `\n有 ${failures} 项没有通过`)
  return failures === 0 ? 0 : 1
}
