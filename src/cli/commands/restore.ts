import { statSync } from 'node:fs'
import { codeOf, Failure, messageOf } from '../../core/failure.ts'
import { findHome } from '../../core/home.ts'
import { swapHome } from '../../host/backup/swap.ts'
import { inspectArchive, unpackArchive } from '../../host/backup/unpack.ts'
import { openWorkspace, type Workspace } from '../../host/backup/workspace.ts'
import { findHost } from '../../host/find.ts'
import { lockHome } from '../../host/lock.ts'

export async function restore(file: string, options: { home?: string }): Promise<number> {
  const home = findHome(options.home)
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Failure('param', `没有 ${file} 这个文件`)
  await inspectArchive(file)
  let workspace: Workspace | undefined
  try {
    workspace = openWorkspace(home, 'unpacking')
    const unpacked = workspace.folder
    await unpackArchive(file, unpacked)
    const host = await findHost(home)
    const replaced = host ? await host.ask<string>('restore', { unpacked }) : swapAlone(home, unpacked)
    console.log(`已恢复到 ${home}${host ? '，运行中的 baibao 已换用这份数据' : ''}。\n原来的内容保存在 ${replaced}`)
    return 0
  } catch (cause) {
    throw codeOf(cause) ? new Failure('config', `没能解开 ${file}：${messageOf(cause)}`, { cause }) : cause
  } finally {
    workspace?.remove()
  }
}

function swapAlone(home: string, unpacked: string): string {
  const unlock = lockHome(home)
  try {
    return swapHome(home, unpacked).replaced
  } finally {
    unlock()
  }
}
