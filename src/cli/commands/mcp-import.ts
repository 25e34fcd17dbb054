import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { ConfigFile } from '../../core/config-file.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import { findHome, foldersOf } from '../../core/home.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { decodeText } from '../../core/text-file.ts'
import { importServices } from '../../extensions/upstream/import.ts'
import { configSchema } from '../../host/features.ts'

const OUTCOMES = { added: '已添加', unchanged: '已经有了', refused: '没有添加' }

export async function mcpImport(path: string, options: { home?: string; groups?: string; role?: string }) {
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error) => {
    throw new Failure('param', `读不了 ${path}：${messageOf(error)}`)
  })
  const file = new ConfigFile(foldersOf(findHome(options.home)).configFile, configSchema)
  const groups = options.groups?.split(/[,，]/).map((id) => Number(id.normalize('NFKC')) || id)
  const results = importServices(file, decodeText(bytes, path), { groups, role: options.role })
  for (const { given, name, outcome, reason } of results) {
    console.log(
      maskSecrets(
        `${OUTCOMES[outcome]}  ${name}${given === name ? '' : `（原名 ${given}）`}${reason ? `：${reason}` : ''}`,
      ),
    )
  }
  if (results.some(({ outcome }) => outcome === 'added')) {
    if (!groups)
      console.log('在聊天里，只有主人能在私聊中使用它们。要给群用，在 config.yaml 里写上它们的 groups 和 role。')
    console.log('用 baibao doctor 检查能否连上。')
  }
  return results.some(({ outcome }) => outcome === 'refused') ? 1 : 0
}
