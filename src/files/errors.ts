import { codeOf, Failure, type FailureKind } from '../core/failure.ts'

const CAUSES: Record<string, [FailureKind, string]> = {
  ENOENT: ['param', '不存在'],
  ENOTDIR: ['param', '或它的上级是文件，不是文件夹'],
  EISDIR: ['param', '是文件夹，不是文件'],
  EEXIST: ['param', '已经存在'],
  ENOTEMPTY: ['param', '不是空文件夹'],
  ENAMETOOLONG: ['param', '的名字太长'],
  EACCES: ['denied', '被系统的文件权限挡住了'],
  EPERM: ['denied', '被系统的文件权限挡住了'],
  EROFS: ['denied', '在只读的磁盘上'],
  EBUSY: ['service', '正被别的程序占用'],
  ENOSPC: ['limit', '写不下了，磁盘已满'],
  EDQUOT: ['limit', '写不下了，磁盘配额已满'],
}

/** A file system's error in words, without the host's absolute path. Any other error comes back as it is. */
export function explainFileError(error: unknown, path: string): unknown {
  const [kind, cause] = CAUSES[codeOf(error) ?? ''] ?? []
  return kind ? new Failure(kind, `${path.slice(0, 200) || 'data/files'} ${cause}`, { cause: error }) : error
}

export function explaining<T>({ relative }: { relative: string }, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => Promise.reject(explainFileError(error, relative)))
}
