import { mkdirSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { Failure, messageOf } from '../../core/failure.ts'
import { findHome, foldersOf } from '../../core/home.ts'
import { belongsInBackup, timeStamp } from '../../host/backup/layout.ts'
import { packHome } from '../../host/backup/pack.ts'

export async function backup(given: string | undefined, options: { home?: string }): Promise<number> {
  const home = findHome(options.home)
  const { configFile, data } = foldersOf(home)
  if (![configFile, data].some((path) => statSync(path, { throwIfNoEntry: false }))) {
    throw new Failure('config', `${home} 里没有 config.yaml 和 data，没有可备份的`, { hint: '用 --home 指明主目录' })
  }
  const file = destination(resolve(given ?? '.'), /[\\/]$/.test(given ?? ''))
  if (belongsInBackup(relative(home, file).replaceAll(sep, '/'))) {
    throw new Failure('param', `${file} 在要备份的内容里面，工具可能读到其中的密钥`, { hint: '换一个位置' })
  }
  let leftOut: string[]
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    leftOut = await packHome(home, file)
  } catch (cause) {
    throw new Failure('config', `没能备份到 ${file}：${messageOf(cause)}`, { cause })
  }
  if (leftOut.length > 0) console.error(`这些是链接、特殊文件，或名字不是 UTF-8，没有备份：\n  ${leftOut.join('\n  ')}`)
  console.error('备份里有密钥和聊天记录，请妥善保管：')
  console.log(file)
  return 0
}

function destination(path: string, isFolder = false): string {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (isFolder || stats?.isDirectory()) return destination(join(path, `baibao-${timeStamp()}.tgz`))
  if (!stats || (stats.isFile() && stats.size === 0)) return path
  throw new Failure('param', `${path} 已经存在，没有覆盖它`, { hint: '换一个文件名，或只写目录' })
}
