import { existsSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import PQueue from 'p-queue'
import { Failure } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { readTextFile, writePrivateFile } from '../../core/text-file.ts'
import { isToolFile, listToolFiles, toolsFolder } from './folder.ts'
import { ToolFile, type ToolFileStatus } from './tool-file.ts'
import { ToolProcess } from './tool-process.ts'

/** Keeps the registry in line with `data/tools`. */
export class CustomTools {
  readonly #scope: Scope
  readonly #folder: string
  readonly #files = new Map<string, ToolFile>()
  readonly #processes = new Set<ToolProcess>()
  readonly #queue = new PQueue({ concurrency: 1 })
  #isClosed = false

  constructor(scope: Scope) {
    this.#scope = scope
    this.#folder = toolsFolder(scope)
    scope.onClose(() => {
      this.#isClosed = true
      const stopped = new Failure('service', 'baibao 正在退出')
      return Promise.all([...this.#processes].map((process) => process.end(stopped)))
    })
  }

  /** Every tool file. One that only serves other files as shared code is not among them. */
  list(): ToolFileStatus[] {
    return [...this.#files.values()].filter((file) => !this.#isSharedCode(file)).map((file) => file.status)
  }

  has(file: string): boolean {
    return existsSync(this.#pathOf(file))
  }

  read(file: string): string {
    return readTextFile(this.#existingPath(file))
  }

  /**
   * Saves a file and puts it into service. A source that fails to load is refused, and nothing changes.
   * `vet` is shown the names of its tools, and may refuse it too.
   */
  write(name: string, source: string, vet?: (names: string[]) => void): Promise<ToolFileStatus> {
    return this.#queue.add(async () => {
      const file = this.#files.get(name) ?? this.#newFile(name)
      const process = this.#spawn()
      const attempt = await file.attempt(process, source.replace(/\r\n?/g, '\n'))
      try {
        const obstacle = file.obstacle(attempt)
        if (obstacle) throw new Failure('param', `没有保存，因为它加载不了：${obstacle}`)
        vet?.(attempt.specs?.map((spec) => spec.name) ?? [])
        writePrivateFile(existsSync(file.path) ? realpathSync(file.path) : file.path, source)
      } catch (error) {
        await process.end()
        throw error
      }
      this.#files.set(name, file)
      file.latest = { ...attempt, process }
      this.#promoteAll()
      return file.status
    })
  }

  remove(file: string): Promise<void> {
    return this.#queue.add(() => {
      rmSync(this.#existingPath(file))
      return this.#synchronise(false)
    })
  }

  /** Loads the files that have changed, or with `everything` all of them. */
  refresh({ everything = false } = {}): Promise<void> {
    return this.#queue.add(() => this.#synchronise(everything))
  }

  /** What is in service and what is wrong, for a person. */
  summary(): string {
    const files = this.list()
    const tools = files.flatMap((file) => file.tools)
    const replaced = tools.filter(({ replaces }) => replaces).map(({ name }) => name)
    const note = replaced.length > 0 ? `，其中 ${replaced.join('、')} 替换了内置工具` : ''
    return [`自定义工具 ${tools.length} 个${note}`, ...files.flatMap((file) => troubleOf(file) ?? [])].join('\n')
  }

  async #synchronise(everything: boolean): Promise<void> {
    if (this.#isClosed) return
    const names = listToolFiles(this.#scope)
    for (const [name, file] of this.#files) {
      if (names.includes(name)) continue
      file.withdraw()
      this.#files.delete(name)
    }
    for (const name of names) if (!this.#files.has(name)) this.#files.set(name, this.#newFile(name))
    const stale = [...this.#files.values()].filter((file) => everything || file.isStale)

    // One process reads them all, so that start-up does not grow with the number of files.
    let process: ToolProcess | undefined
    for (const file of stale) {
      if (this.#isClosed) return
      if (!process?.isAlive) process = this.#spawn()
      file.latest = await file.attempt(process)
      // A file that failed to load may have left the process in any state.
      if (file.latest.error) await process.end()
    }
    const [only] = stale
    if (only && stale.length === 1) only.latest.process = process
    else await process?.end()

    this.#promoteAll()
    for (const file of stale.filter((each) => !this.#isSharedCode(each))) {
      const trouble = troubleOf(file.status)
      if (trouble && !this.#isClosed) this.#scope.use(logger).warn(trouble)
    }
  }

  /** A tool that moves between files can take its name only once the old file has let go of it. */
  #promoteAll(): void {
    while ([...this.#files.values()].filter((file) => file.promote()).length > 0);
  }

  #isSharedCode(file: ToolFile): boolean {
    if (file.specs.length > 0 || file.latest.specs) return false
    return [...this.#files.values()].some((other) => other !== file && Object.hasOwn(other.latest.modules, file.url))
  }

  #newFile(name: string): ToolFile {
    return new ToolFile(this.#scope, this.#pathOf(name), () => this.#spawn())
  }

  #pathOf(name: string): string {
    if (isToolFile(name)) return join(this.#folder, name)
    throw new Failure('param', `${name} 不能作为工具文件名`, { hint: '以 .js 或 .ts 结尾，不带目录，不以 . 或 _ 开头' })
  }

  #existingPath(name: string): string {
    if (this.has(name)) return this.#pathOf(name)
    throw new Failure('param', `没有叫 ${name} 的工具文件`)
  }

  #spawn(): ToolProcess {
    if (this.#isClosed) throw new Failure('service', 'baibao 正在退出')
    const process = new ToolProcess(this.#scope)
    this.#processes.add(process)
    void process.ended.then(() => this.#processes.delete(process))
    return process
  }
}

function troubleOf({ error, tools }: ToolFileStatus): string | undefined {
  return error && `自定义工具没能加载${tools.length > 0 ? '，仍在用上一个版本' : ''}：${error}`
}

export const customTools = sharedService('custom tools', (scope) => new CustomTools(scope))
