import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'yaml'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { readTextFile, writePrivateFile } from '../../core/text-file.ts'
import { YamlFile } from '../../core/yaml.ts'
import { holdsSecret, revisionOf } from '../../runtime/panel/revision.ts'
import { Conflict } from '../../runtime/panel/route.ts'
import { DEFAULT_PACK } from './default-pack.ts'
import { MANIFEST, readPack, words } from './pack.ts'
import { toPersona } from './persona.ts'

const PROSE_FILES = { voice: 'voice.md', boundaries: 'boundaries.md', examples: 'examples.yaml' } as const
const PROFILE_FILE = 'profile.md'

const text = z.string().max(50_000)
const names = z.array(z.string().max(200)).max(1000)

/** An empty list of tools or skills means none; `all` lifts the limit. */
export const personaFields = z.object({
  name: text,
  aliases: names,
  profile: text,
  brief: text,
  behavior: text,
  voice: text,
  boundaries: text,
  examples: text,
  tools: names,
  skills: names,
})

export type PersonaFields = z.output<typeof personaFields>

/** Content by file name. */
type Files = Record<string, string>

function builtInFiles(): Files {
  const { name, profile, voice, boundaries, examples } = DEFAULT_PACK
  return {
    [MANIFEST]: stringify({ name, profile }, { lineWidth: 0 }),
    [PROSE_FILES.voice]: voice,
    [PROSE_FILES.boundaries]: boundaries,
    [PROSE_FILES.examples]: stringify(examples, { lineWidth: 0 }),
  }
}

/** A persona that has no files yet starts from the built-in one's. */
function readFiles(folder: string): Files {
  const present = [MANIFEST, PROFILE_FILE, ...Object.values(PROSE_FILES)].filter((name) =>
    existsSync(join(folder, name)),
  )
  const written = Object.fromEntries(present.map((name) => [name, readTextFile(join(folder, name))]))
  return MANIFEST in written ? written : { ...builtInFiles(), ...written }
}

export function readPersona(folder: string): { fields: PersonaFields; revision: string } {
  const files = readFiles(folder)
  const { value } = new YamlFile(files[MANIFEST] ?? '', MANIFEST)
  const manifest = isRecord(value) ? value : {}
  const prose = (key: string) => String(manifest[key] ?? '')
  const list = (key: string, otherwise: string[]) => words.safeParse(manifest[key]).data ?? otherwise
  const fields = {
    name: prose('name'),
    aliases: list('aliases', []),
    profile: files[PROFILE_FILE] ?? prose('profile'),
    brief: prose('brief'),
    behavior: prose('behavior'),
    voice: files[PROSE_FILES.voice] ?? '',
    boundaries: files[PROSE_FILES.boundaries] ?? '',
    examples: files[PROSE_FILES.examples] ?? '',
    tools: list('tools', ['all']),
    skills: list('skills', ['all']),
  }
  return { fields, revision: revisionOf(JSON.stringify(files)) }
}

/** Changes only the given fields, keeping the manifest's comments and other keys. Nothing unusable is written. */
export function writePersona(folder: string, changes: Partial<PersonaFields>, revision: string): void {
  const current = readPersona(folder)
  if (current.revision !== revision) throw new Conflict('这个角色的文件')
  const before = readFiles(folder)
  const after = { ...before }
  const { document } = new YamlFile(before[MANIFEST] ?? '', MANIFEST)
  for (const [key, value] of Object.entries(changes)) {
    if (holdsSecret(String(current.fields[key as keyof PersonaFields]))) {
      throw new Failure('param', `${key} 里写着一个密钥，不能在面板里修改`, { hint: '直接编辑这个角色的文件' })
    }
    const file =
      key === 'profile' && PROFILE_FILE in before ? PROFILE_FILE : PROSE_FILES[key as keyof typeof PROSE_FILES]
    if (file) after[file] = String(value)
    else {
      document.set(key, document.createNode(value))
      after[MANIFEST] = document.toString({ lineWidth: 0, flowCollectionPadding: false })
    }
  }
  assertUsable(after)
  for (const [name, content] of Object.entries(after)) {
    if (content !== before[name] || !existsSync(join(folder, name))) writePrivateFile(join(folder, name), content)
  }
}

function assertUsable(files: Files): void {
  const trial = mkdtempSync(join(tmpdir(), 'baibao-persona-'))
  try {
    for (const [name, content] of Object.entries(files)) writePrivateFile(join(trial, name), content)
    toPersona('', '这个角色', readPack(trial))
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    throw new Failure('param', error.message.replaceAll(join(trial, '/'), ''), { hint: error.hint })
  } finally {
    rmSync(trial, { recursive: true, force: true })
  }
}
