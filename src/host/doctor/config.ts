import { existsSync } from 'node:fs'
import { configuration } from '../../core/config.ts'
import { requireWritable } from '../../core/file-access.ts'
import { folders } from '../../core/home.ts'
import { misnamedTwinOf } from '../../core/text-file.ts'
import { unknownToolNames } from '../../runtime/config-names.ts'
import { attempt, type Check, type Finding } from '../../runtime/finding.ts'
import { registry } from '../../runtime/registry.ts'
import { database } from '../../store/database.ts'

export const checkConfig: Check = async ({ root }) => {
  const { configFile, data, databaseFile } = root.use(folders)
  const detail = existsSync(configFile) ? configFile : `还没有 ${configFile}，用的是默认值`
  const misspelt = unknownToolNames(root.use(configuration), root.use(registry))
  const twin = misnamedTwinOf(configFile)
  return [
    { status: 'pass', subject: '配置', detail },
    ...(twin
      ? [{ status: 'note', subject: '配置', detail: `${twin} 不会被读取，把它的内容并进 config.yaml` } as const]
      : []),
    ...misspelt.map((problem): Finding => ({ status: 'fail', subject: '配置', detail: problem })),
    await attempt('数据库', () => {
      requireWritable(data, databaseFile)
      return root.use(database) && databaseFile
    }),
  ]
}
