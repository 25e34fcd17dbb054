import { lstat, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import PQueue from 'p-queue'
import { Emitter } from '../../core/emitter.ts'
import { Failure, toFailure } from '../../core/failure.ts'
import { folders } from '../../core/home.ts'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { MEGABYTE } from '../../core/size.ts'
import { decodeText } from '../../core/text-file.ts'
import { watchFolder } from '../../core/watch.ts'
import { explainFileError } from '../../files/errors.ts'
import { tooLarge } from '../../media/identify.ts'
import type { Skill } from './skill.ts'

export const LARGEST_SKILL_FILE = MEGABYTE
export const MANIFESTS = ['skill.md', 'skill.yaml', 'skill.yml', 'skill.json']
const SINGLE_FILE = /\.skill\.(ya?ml|json)$/i

export interface BrokenSkill {
  id: string
  failure: Failure
}

export interface SkillSet {
  skills: Skill[]
  broken: BrokenSkill[]
}

type Reading = Skill | BrokenSkill

/** The skills in `data/skills/`. Only files that changed are read again. */
export class Skills {
  readonly changed = new Emitter()
  readonly folder: string
  /** As of the last `list()`, which the host calls at every change. The same object until something changes. */
  known: SkillSet = { skills: [], broken: [] }
  readonly #scope: Scope
  /** By the manifest's path, size and times. */
  #readings = new Map<string, Reading>()
  readonly #scans = new PQueue({ concurrency: 1 })

  constructor(scope: Scope) {
    this.#scope = scope
    this.folder = join(scope.use(folders).data, 'skills')
  }

  /** The skills as their files stand now. `afresh` reads even those that look unchanged. */
  list({ afresh = false } = {}): Promise<SkillSet> {
    return this.#scans.add(() => this.#scan(afresh))
  }

  async watch(): Promise<void> {
    await watchFolder(this.#scope, this.folder, () => this.list(), { depth: 1 })
    await this.list()
  }

  async #scan(afresh: boolean): Promise<SkillSet> {
    const ids = (await readdir(this.folder).catch(() => [])).filter((id) => !id.startsWith('.')).sort()
    const readings = new Map<string, Reading>()
    for (const { id, file, size, stamp } of (await Promise.all(ids.map((id) => this.#manifestOf(id)))).flat()) {
      readings.set(stamp, (afresh ? undefined : this.#readings.get(stamp)) ?? (await this.#read(id, file, size)))
    }
    const isSame =
      readings.size === this.#readings.size && [...readings].every(([stamp, it]) => this.#readings.get(stamp) === it)
    if (isSame) return this.known
    this.#readings = readings
    this.known = sortOut([...readings.values()])
    this.changed.emit()
    return this.known
  }

  /** Without `file` where a skill was plainly meant, as with `SKILL.md.txt` or an archive unpacked a level too deep. */
  async #manifestOf(id: string): Promise<{ id: string; file?: string; size?: number; stamp: string }[]> {
    const names = await readdir(join(this.folder, id)).catch(() => [])
    const [inFolder] = MANIFESTS.flatMap((manifest) => names.filter((name) => name.toLowerCase() === manifest))
    const file = inFolder ? `${id}/${inFolder}` : SINGLE_FILE.test(id) ? id : undefined
    const stats = file ? await lstat(join(this.folder, file)).catch(() => undefined) : undefined
    if (stats?.isFile())
      return [{ id, file, size: stats.size, stamp: `${file} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` }]
    return names.some((name) => !name.startsWith('.')) || /skill\.md$/i.test(id) ? [{ id, stamp: id }] : []
  }

  async #read(id: string, file: string | undefined, size = 0): Promise<Reading> {
    const shown = `data/skills/${file ?? id}`
    try {
      if (!file) {
        throw new Failure('config', `${shown} 不是技能`, {
          hint: '技能是一个文件夹，SKILL.md 直接放在里面，不能是链接',
        })
      }
      if (size > LARGEST_SKILL_FILE) throw tooLarge(shown, LARGEST_SKILL_FILE)
      const { parseSkill } = await import('./skill.ts')
      return parseSkill(id, shown, decodeText(await readFile(join(this.folder, file)), shown))
    } catch (error) {
      const failure = toFailure(explainFileError(error, shown))
      this.#scope.use(logger).warn(`技能 ${id} 读不了`, failure)
      return { id, failure }
    }
  }
}

function sortOut(readings: Reading[]): SkillSet {
  const byName = new Map<string, Skill>()
  const broken: BrokenSkill[] = []
  // If two skills declare the same name, the one whose folder has that name keeps it.
  const isRightful = (reading: Reading) => Number('name' in reading && reading.name === reading.id)
  for (const reading of readings.sort((a, b) => isRightful(b) - isRightful(a))) {
    if ('failure' in reading) broken.push(reading)
    else if (byName.has(reading.name)) {
      const message = `data/skills/${reading.id} 的 name 和 ${byName.get(reading.name)?.id} 的相同`
      broken.push({ id: reading.id, failure: new Failure('config', message, { hint: '给它换一个 name' }) })
    } else byName.set(reading.name, reading)
  }
  return { skills: [...byName.values()].sort((a, b) => b.priority - a.priority), broken }
}

export const skills = sharedService('skills', (scope) => new Skills(scope))
