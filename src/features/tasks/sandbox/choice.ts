import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { configuration } from '../../../core/config.ts'
import { Failure, toFailure } from '../../../core/failure.ts'
import { folders } from '../../../core/home.ts'
import { type Scope, sharedService } from '../../../core/scope.ts'
import { MINUTE } from '../../../core/time.ts'
import { type TaskSettings, taskSettings } from '../settings.ts'
import type { Runner, SandboxSpec } from './runner.ts'

/** The name under which `featureCapabilities` reports it. */
export const SANDBOX_CAPABILITY = 'sandbox'

/** How long "no sandbox" is believed before looking again, so that installing one needs no restart. */
const ABSENCE_KEPT = MINUTE
const HOW_TO_GET_ONE = '在 Linux 上安装 bubblewrap（apt install bubblewrap），或在任何系统上安装 Docker'

/** In order of preference: bubblewrap needs no engine and no image. */
const RUNNERS = [
  {
    name: 'bubblewrap',
    command: process.platform === 'linux' ? 'bwrap' : undefined,
    load: async (program: string) => (await import('./bubblewrap.ts')).bubblewrap(program),
  },
  {
    name: 'docker',
    command: process.platform === 'win32' ? 'docker.exe' : 'docker',
    load: async (program: string, settings: TaskSettings) => (await import('./docker.ts')).docker(program, settings),
  },
]

export type Choice = Runner & { name: string }

interface Survey {
  installed: ((typeof RUNNERS)[number] & { program: string })[]
  trial?: Promise<Choice>
  failure?: Failure
  expires: number
}

function findProgram(command: string | undefined): string | undefined {
  const places = process.env.PATH?.split(delimiter).filter((folder) => isAbsolute(folder)) ?? []
  return command && places.map((folder) => join(folder, command)).find((path) => existsSync(path))
}

/** Which runner this machine has. Nothing is looked at or started until someone asks. */
export class SandboxChoice {
  readonly #scope: Scope
  readonly #closing = new AbortController()
  #known: Survey | undefined
  #lastTried: Choice | Failure | undefined

  constructor(scope: Scope) {
    this.#scope = scope
    const forget = () => {
      this.#known = undefined
      this.#lastTried = undefined
    }
    scope.onClose(scope.use(configuration).changed.on(forget))
    scope.onClose(() => this.#closing.abort())
  }

  get spec(): SandboxSpec {
    const { home, data } = this.#scope.use(folders)
    return { settings: this.#scope.use(configuration).read(taskSettings).tasks, hidden: [home, data] }
  }

  /** Why there is no sandbox, as far as is known without waiting. */
  get absence(): string | undefined {
    const { installed, failure } = this.#survey
    // Docker's client is often installed without an engine behind it.
    if (installed[0]?.name === 'docker') void this.probe()
    return failure && [failure.message, failure.hint].filter(Boolean).join('；')
  }

  /** Tasks are optional, so having no sandbox is a fault only for an operator who named one. */
  get isRequired(): boolean {
    return RUNNERS.some(({ name }) => name === this.spec.settings.sandbox)
  }

  /** The runner or the failure that was last seen, if any. It starts nothing. */
  get lastSeen(): Choice | Failure | undefined {
    return this.#survey.failure ?? this.#lastTried
  }

  /** A failure is remembered, and becomes the `absence`. */
  probe(): Promise<unknown> {
    return this.choose().catch(() => {})
  }

  /** The first runner that really starts a sandbox, or an `unsupported` failure. There is nothing to fall back to. */
  choose(): Promise<Choice> {
    const survey = this.#survey
    survey.trial ??= this.#try(survey)
    return survey.trial
  }

  get #survey(): Survey {
    if (this.#known && !(this.#known.failure && this.#known.expires < Date.now())) return this.#known
    const { sandbox } = this.spec.settings
    const installed = RUNNERS.filter(({ name }) => sandbox === 'auto' || sandbox === name).flatMap((runner) => {
      const program = findProgram(runner.command)
      return program ? { ...runner, program } : []
    })
    const lack =
      sandbox === 'off'
        ? new Failure('unsupported', '配置里的 tasks.sandbox 是 off')
        : new Failure('unsupported', `没有找到${sandbox === 'auto' ? '沙箱' : ` ${sandbox}`}`, { hint: HOW_TO_GET_ONE })
    this.#known = { installed, failure: installed.length > 0 ? undefined : lack, expires: Date.now() + ABSENCE_KEPT }
    return this.#known
  }

  async #try(survey: Survey): Promise<Choice> {
    if (survey.failure) throw survey.failure
    const [{ Sandbox }, { runOrThrow }] = await Promise.all([import('./sandbox.ts'), import('./commands.ts')])
    const problems: { what: string; hint?: string }[] = []
    for (const { name, program, load } of survey.installed) {
      let choice: Choice | undefined
      try {
        choice = { name, ...(await load(program, this.spec.settings)) }
        const sandbox = await Sandbox.start(choice, this.spec, this.#closing.signal)
        await runOrThrow(sandbox, 'tar --version').finally(() => sandbox.close())
        this.#lastTried = choice
        return choice
      } catch (error) {
        const { message, hint } = toFailure(error)
        problems.push({ what: `${name} 用不了：${message}`, hint: choice?.hint ?? hint })
      }
    }
    survey.expires = Date.now() + ABSENCE_KEPT
    survey.failure = new Failure('unsupported', problems.map(({ what }) => what).join('；'), {
      hint: problems.flatMap(({ hint }) => hint ?? []).join('；或者'),
    })
    this.#lastTried = survey.failure
    throw survey.failure
  }
}

export const sandboxChoice = sharedService('sandbox choice', (scope) => new SandboxChoice(scope))
