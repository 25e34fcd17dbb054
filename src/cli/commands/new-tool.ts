import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../core/failure.ts'
import { findHome, foldersOf } from '../../core/home.ts'
import { writePrivateFile } from '../../core/text-file.ts'
import { NEW_TOOL_NAME } from '../../extensions/custom/folder.ts'
import { starterSource } from '../../extensions/custom/templates.ts'
import { builtCatalog } from '../../host/catalog/built.ts'
import { Registry } from '../../runtime/registry.ts'

export async function newTool(given: string, options: { home?: string }): Promise<number> {
  const name = given.replace(/\.[jt]s$/, '')
  const language = given.endsWith('.ts') ? 'ts' : 'js'
  if (!NEW_TOOL_NAME.test(name)) {
    throw new Failure('param', `${given} 不能作为工具名`, { hint: '以字母开头，只用字母、数字、_ 和 -，如 say_hello' })
  }
  if (new Registry(builtCatalog()).builtin(name)) {
    throw new Failure('param', `已经有叫 ${name} 的内置工具`, {
      hint: '换个名字；确实要替换它，就在生成的文件里改 name',
    })
  }
  const pathIn = (extension: string) => join(foldersOf(findHome(options.home)).data, 'tools', `${name}.${extension}`)
  const existing = ['js', 'ts'].map(pathIn).find(existsSync)
  if (existing) throw new Failure('param', `${existing} 已经存在，没有改动它`)
  writePrivateFile(pathIn(language), starterSource(name, language))
  console.log(`已创建 ${pathIn(language)}\n保存后立即生效。试一试：baibao call ${name}`)
  return 0
}
