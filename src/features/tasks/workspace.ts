import { createReadStream, existsSync } from 'node:fs'
import { readdir, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Failure } from '../../core/failure.ts'
import { describeSize, MEGABYTE } from '../../core/size.ts'
import { safeFileName } from '../../files/confine.ts'
import { runOrThrow, startCommand } from './sandbox/commands.ts'
import { INPUTS, OUTPUT } from './sandbox/runner.ts'
import { GuestFailure, type Sandbox } from './sandbox/sandbox.ts'
import type { TaskSettings } from './settings.ts'

export const MOST_OUTPUTS = 20
const MOST_LOOKED_AT = 2 * MOST_OUTPUTS
/** Room for tar's headers. */
const ARCHIVE_SLACK = 1.25
/** GNU tar's code for a file that changed while it was read. */
const TAR_FILES_DIFFER = 1

/** A task's files, between its folder on the host and a sandbox. The archive is only ever unpacked inside one. */
export class Workspace {
  readonly #sandbox: Sandbox
  readonly #folder: string
  readonly #archive: string
  readonly #settings: TaskSettings

  constructor(sandbox: Sandbox, folder: string, settings: TaskSettings) {
    this.#sandbox = sandbox
    this.#folder = folder
    this.#archive = join(folder, 'workspace.tar')
    this.#settings = settings
  }

  /** Copies in the inputs, and the workspace as it was last saved. */
  async restore(): Promise<void> {
    const inputs = join(this.#folder, 'inputs')
    for (const name of await readdir(inputs)) {
      const copy = { args: [`${INPUTS}/${name}`], input: createReadStream(join(inputs, name)) }
      await runOrThrow(this.#sandbox, 'cat > "$1" && chmod 444 "$1"', copy)
    }
    if (existsSync(this.#archive)) {
      await runOrThrow(this.#sandbox, 'tar -xf -', { input: createReadStream(this.#archive) })
    }
    await runOrThrow(this.#sandbox, '[ -e "$1" ] || [ -L "$1" ] || mkdir "$1"', { args: [OUTPUT] })
  }

  /** If this fails, the last archive stands. */
  async save(): Promise<void> {
    const sandbox = this.#sandbox
    const partial = `${this.#archive}.part`
    const handle = await startCommand(sandbox, 'tar -c --sparse --ignore-failed-read -f - .')
    try {
      const room = this.#settings.workspace_mb * MEGABYTE * ARCHIVE_SLACK
      await writeFile(partial, atMost(sandbox.read(handle), room), { flush: true })
      if ((await sandbox.ask('wait', handle)) > TAR_FILES_DIFFER) throw new GuestFailure('打包工作目录失败')
      await rename(partial, this.#archive)
    } finally {
      sandbox.release(handle)
      await rm(partial, { force: true })
    }
  }

  /** The regular files at the top of the output folder. `onSkipped` hears why anything else was left. */
  async *outputs(onSkipped: (remark: string) => void): AsyncGenerator<{ name: string; bytes: Buffer }> {
    const { output_mb, workspace_mb } = this.#settings
    const names = (await this.#sandbox.ask('list', OUTPUT, MOST_LOOKED_AT).catch(unlessGuests)) ?? []
    let room = workspace_mb * MEGABYTE
    let taken = 0
    for (const found of names.slice(0, MOST_LOOKED_AT)) {
      if (taken === MOST_OUTPUTS) return onSkipped(`最多交付 ${MOST_OUTPUTS} 个文件，其余的没有收`)
      const name = safeFileName(found)
      const bytes = await this.#readOutput(found, Math.min(room, output_mb * MEGABYTE))
      if (typeof bytes === 'string') onSkipped(`${name} 没有交付：${bytes}`)
      else {
        room -= bytes.length
        taken++
        yield { name, bytes }
      }
    }
  }

  /** The content, or why it cannot be delivered. */
  async #readOutput(name: string, maxBytes: number): Promise<Buffer | string> {
    const handle = await this.#sandbox.ask('open', OUTPUT, name).catch(unlessGuests)
    if (handle === undefined) return '不是能读取的普通文件'
    try {
      const chunks: Buffer[] = []
      for await (const chunk of atMost(this.#sandbox.read(handle), maxBytes)) chunks.push(chunk)
      return chunks.length > 0 ? Buffer.concat(chunks) : '是空文件'
    } catch (error) {
      this.#sandbox.ended.throwIfAborted()
      if (error instanceof Failure) return error.message
      throw error
    } finally {
      this.#sandbox.release(handle)
    }
  }
}

function unlessGuests(error: unknown): undefined {
  if (error instanceof GuestFailure) return undefined
  throw error
}

async function* atMost(chunks: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer> {
  let total = 0
  for await (const chunk of chunks) {
    total += chunk.length
    if (total > maxBytes) throw new Failure('limit', `超过了 ${describeSize(maxBytes)}`)
    yield chunk
  }
}
