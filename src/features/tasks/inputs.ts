import { mkdirSync, renameSync } from 'node:fs'
import { mkdir, stat, statfs, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { configuration } from '../../core/config.ts'
import { Failure } from '../../core/failure.ts'
import { describeSize, MEGABYTE } from '../../core/size.ts'
import { safeFileName } from '../../files/confine.ts'
import type { MediaContext } from '../../media/context.ts'
import { withScratch } from '../../media/scratch.ts'
import { type MediaSource, mediaLimits } from '../../media/source.ts'
import { INPUTS } from './sandbox/runner.ts'
import { taskSettings } from './settings.ts'
import type { NewTask } from './task.ts'
import { tasks } from './tasks.ts'

/** A task's disk use, in workspace sizes: its inputs, its archive, the next archive being written, and its outputs. */
const WORKSPACES_ON_DISK = 4

/** Copies the inputs and queues the task. If one cannot be had, there is no task. */
export function createTask(context: MediaContext, task: NewTask, brief: string, sources: MediaSource[]) {
  const { scope } = context
  const workspaceBytes = scope.use(configuration).read(taskSettings).tasks.workspace_mb * MEGABYTE
  return withScratch(scope, async (scratch) => {
    await requireFreeSpace(scratch, WORKSPACES_ON_DISK * workspaceBytes)
    const copies = join(scratch, 'inputs')
    await mkdir(copies)
    const sizes = new Map<string, number>()
    let room = workspaceBytes
    for (const source of sources) {
      const name = unusedName(safeFileName(source.name), [...sizes.keys()])
      const path = join(copies, name)
      await writeFile(path, await source.open(context, Math.min(room, mediaLimits(scope).file)))
      const { size } = await stat(path)
      sizes.set(name, size)
      room -= size
    }
    context.signal.throwIfAborted()
    const listing = [...sizes].map(([name, size]) => `输入文件：${INPUTS}/${name}（${describeSize(size)}）`)
    const id = scope.use(tasks).add(task, [brief, ...listing].join('\n'), (folder) => {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      renameSync(copies, join(folder, 'inputs'))
    })
    return { id, inputs: [...sizes.keys()] }
  })
}

/** Case is ignored, as the host's disk may do. */
function unusedName(wanted: string, taken: string[]): string {
  let name = wanted
  for (let copy = 2; taken.some((other) => other.toLowerCase() === name.toLowerCase()); copy++) {
    name = `${copy}-${wanted}`
  }
  return name
}

async function requireFreeSpace(path: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(path)
  if (bavail * bsize >= bytes) return
  throw new Failure('limit', `磁盘剩余空间不足 ${describeSize(bytes)}，不能开始新任务`, {
    hint: '请主人清理磁盘，或调小 tasks.workspace_mb',
  })
}
