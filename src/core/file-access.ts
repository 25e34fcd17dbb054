import { accessSync, constants, existsSync } from 'node:fs'
import { Failure, toFailure } from './failure.ts'

/** Like `toFailure`, but reports a file system error as a problem of the setup, not as a bug. */
export function commandFailure(error: unknown): Failure {
  if (!(error instanceof Error && 'syscall' in error && 'path' in error)) return toFailure(error)
  return new Failure('config', `读写文件失败：${error.message}`, {
    hint: '核对路径（包括 --home）、权限和磁盘空间；主目录属于别的用户时，以那个用户的身份运行',
    cause: error,
  })
}

/** Throws a clear error where SQLite would silently open the file read-only, or fail without a reason. */
export function requireWritable(...paths: string[]): void {
  for (const path of paths.filter(existsSync)) accessSync(path, constants.W_OK)
}
