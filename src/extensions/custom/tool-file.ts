import { basename } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { Failure, messageOf } from '../../core/failure.ts'
import { logger } from '../../core/log.ts'
import { OutputTail } from '../../core/output-tail.ts'
import type { Disposer, Scope } from '../../core/scope.ts'
import { maskSecrets } from '../../core/secrets.ts'
import { readTextFile } from '../../core/text-file.ts'
import { SECOND } from '../../core/time.ts'
import { hasTrait } from '../../runtime/catalog.ts'
import { registry } from '../../runtime/registry.ts'
import { hostAccessOf } from './host-access.ts'
import { Pool } from './pool.ts'
import type { Loaded, Modules, Thrown } from './protocol.ts'
import { type ToolSpec, toSpec } from './spec.ts'
import { codeOf } from './tool-code.ts'
import type { ToolProcess } from './tool-process.ts'

const LOGGED_LINES_A_SECOND = 100

/** The outcome of loading one text of a file: its tools, or why it has none. */
export interface Attempt {
  modules: Modules
  specs?: ToolSpec[]
  error?: string
  /** A process that has loaded this version of the file and no other file. */
  process?: ToolProcess
}

export interface ToolFileStatus {
  file: string
  /** The tools in service. With an `error`, they come from the file's last good version. */
  tools: {
    name: string
    description: string
    effect: string
    role: string
    replaces: string | undefined
    note: string | undefined
  }[]
  error: string | undefined
  /** The latest lines that it printed. */
  output: string[]
}

/** One file of `data/tools`, and the version of it that is in service. */
export class ToolFile {
  readonly name: string
  readonly path: string
  readonly url: string
  /** The latest attempt, which may have failed. */
  latest: Attempt = { modules: {} }
  #live: { attempt: Attempt; pool: Pool; withdrawals: Disposer[] } | undefined
  readonly #scope: Scope
  readonly #spawn: () => ToolProcess
  readonly #output = new OutputTail()
  #logged = { since: 0, lines: 0 }

  constructor(scope: Scope, path: string, spawn: () => ToolProcess) {
    this.name = basename(path)
    this.path = path
    this.url = pathToFileURL(path).href
    this.#scope = scope
    this.#spawn = spawn
  }

  get specs(): ToolSpec[] {
    return this.#live?.attempt.specs ?? []
  }

  get status(): ToolFileStatus {
    const known = this.#scope.use(registry)
    const tools = this.specs.map(({ name, description, entry, note }) => {
      const { effect, role } = known.find(name)?.entry ?? entry
      return { name, description, effect, role, note, replaces: known.builtin(name)?.entry.name }
    })
    const error = this.#live?.attempt === this.latest ? undefined : this.obstacle(this.latest)
    return { file: this.name, tools, error: error && maskSecrets(error), output: this.#output.lines }
  }

  /** Whether it, or a file that it imports, differs from what was last tried. */
  get isStale(): boolean {
    const copies = Object.entries(this.latest.modules)
    return copies.length === 0 || copies.some(([url, { text }]) => text !== readOrNull(url))
  }

  readonly print = (line: string): void => {
    this.#output.add(line)
    if (Date.now() - this.#logged.since > SECOND) this.#logged = { since: Date.now(), lines: 0 }
    if (++this.#logged.lines <= LOGGED_LINES_A_SECOND) this.#scope.use(logger).info(`[${this.name}] ${line}`)
  }

  /** Loads `source`, or else what is on disk, in `process`. Nothing in service changes. */
  async attempt(process: ToolProcess, source?: string): Promise<Attempt> {
    const modules: Modules = { [this.url]: { text: null, imports: [] } }
    try {
      modules[this.url] = { text: source ?? readTextFile(this.path), imports: [] }
      const loaded = await this.#load(process, modules)
      Object.assign(modules, loaded.modules)
      if (loaded.error) return { modules, error: this.#locate(loaded.error, modules) }
      const hostAccess = await hostAccessOf(this.url, modules)
      return { modules, specs: loaded.tools?.map((tool) => toSpec(tool, hostAccess)) }
    } catch (error) {
      return { modules, error: `${this.name}：${error instanceof Failure ? error.explanation : messageOf(error)}` }
    }
  }

  /** Why an attempt cannot go into service. */
  obstacle({ specs = [], error }: Attempt): string | undefined {
    const tools = this.#scope.use(registry)
    for (const [index, { name }] of specs.entries()) {
      const holder = tools.find(name)?.entry
      const isTaken = holder && holder.source !== 'builtin' && !this.specs.some((own) => own.name === name)
      if (holder && hasTrait(holder, 'core')) return `${this.name}：${name} 是核心工具，不能被替换`
      if (isTaken) return `${this.name}：另一个文件里已经有叫 ${name} 的工具`
      if (specs.findIndex((other) => other.name === name) !== index) return `${this.name}：工具名 ${name} 重复了`
    }
    return error
  }

  /** Puts the latest attempt into service if it can be, and says whether that changed anything. */
  promote(): boolean {
    const attempt = this.latest
    const { process } = attempt
    attempt.process = undefined
    if (this.#live?.attempt === attempt || !attempt.specs || this.obstacle(attempt)) {
      void process?.end()
      return false
    }
    this.withdraw()
    const tools = this.#scope.use(registry)
    const pool = new Pool(() => this.#start(attempt.modules))
    if (process) pool.adopt(process)
    const report = (stack: string) =>
      this.print(
        stack
          .split('\n')
          .filter((line, at) => at === 0 || placeIn(line, this.url))
          .join('\n'),
      )
    const withdrawals = attempt.specs.map((spec) =>
      tools.add(spec.entry, codeOf(spec, pool, tools.builtin(spec.name), report)),
    )
    this.#live = { attempt, pool, withdrawals }
    for (const { note } of attempt.specs) if (note) this.print(note)
    return true
  }

  withdraw(): void {
    for (const withdraw of this.#live?.withdrawals ?? []) withdraw()
    this.#live?.pool.retire()
    this.#live = undefined
  }

  #load(process: ToolProcess, modules: Modules): Promise<Loaded> {
    process.onOutput = this.print
    process.onImport = (imported) => Object.assign(modules, imported)
    return process.load(this.url, modules)
  }

  async #start(modules: Modules): Promise<ToolProcess> {
    const process = this.#spawn()
    const { error } = await this.#load(process, modules)
    if (error) await process.end()
    if (error) throw new Failure('service', `加载失败：${this.#locate(error, modules)}`)
    return process
  }

  /** `hello.js:3：…`, naming the first of the operator's own lines that the error points at. */
  #locate({ message, stack = '' }: Thrown, modules: Modules): string {
    const [place] = stack
      .split('\n')
      .flatMap((frame) => Object.keys(modules).flatMap((url) => placeIn(frame, url) ?? []))
    const [, kind, missing, importer] = /^Cannot find (package|module) '(.+)' imported from (.+)/.exec(message) ?? []
    if (!missing || !importer) return `${place ?? this.name}：${message}`
    const lines = modules[pathToFileURL(importer).href]?.text?.split('\n') ?? []
    const at = lines.findIndex((text) => /\b(import|from)\b/.test(text) && text.includes(basename(missing))) + 1
    const what = kind === 'package' ? `${missing}；npm 包要装在 data/tools/node_modules 里` : basename(missing)
    return `${at ? `${basename(importer)}:${at}` : this.name}：找不到 ${what}`
  }
}

/** `hello.js:3`, if a line of a stack is in that file. Node spells it as a URL, or with source maps on as a path. */
function placeIn(frame: string, url: string): string | undefined {
  const path = fileURLToPath(url)
  const line = Number.parseInt(frame.split(`${url}:`)[1] ?? frame.split(`${path}:`)[1] ?? '', 10)
  return line ? `${basename(path)}:${line}` : undefined
}

function readOrNull(url: string): string | null {
  try {
    return readTextFile(fileURLToPath(url))
  } catch {
    return null
  }
}
