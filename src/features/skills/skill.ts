import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { oneLine } from '../../core/text.ts'
import { describeProblems } from '../../core/validate.ts'
import { YamlFile } from '../../core/yaml.ts'

const FRONT_MATTER = /^(\s*)-{3,}[^\S\n]*\n((?:.*\n)*?)-{3,}[^\S\n]*(?:\n|$)/
/** `description: Use when: …` is no YAML, but is how many skills are written. */
const UNQUOTED_COLON = /^(description: +)([^\s"'|>[{].*?: .*)$/m
const LONGEST_DESCRIPTION = 1024

export interface Skill {
  /** Its folder's name in `data/skills/`, or its file's if it has no folder. */
  id: string
  name: string
  description: string
  instructions: string
  /** Words that make it the first to be offered. */
  triggers: string[]
  priority: number
  /** False: never offered unasked. */
  autoActivate: boolean
  /** Names, categories or patterns. Empty: whatever the policy allows. */
  allowedTools: string[]
  disallowedTools: string[]
  /** Licence, compatibility and metadata, for whoever asks. */
  about: Record<string, unknown>
}

const word = z.union([z.string(), z.number()], '应为文字').transform((given) => String(given).trim())
const listSplitAt = (separator: RegExp) =>
  z
    .union([z.array(word), word], '应为列表')
    .transform((given) => [given].flat().flatMap((item) => item.normalize('NFKC').split(separator)))
    .transform((items) => items.map((item) => item.trim()).filter(Boolean))
    .default([])

/** Keys are in lower case and without `-` or `_`, so that `allowed-tools` and `allowedTools` are one. */
const header = z.object({
  name: word.pipe(z.string().max(64, '最长 64 个字符')).optional(),
  description: word.default(''),
  instructions: word.optional(),
  body: word.optional(),
  triggers: listSplitAt(/[,、]/),
  priority: z.coerce.number('应为数字').default(0),
  autoactivate: z.union([z.boolean(), z.stringbool()], '应为 true 或 false').default(true),
  allowedtools: listSplitAt(/[\s,、;]/),
  disallowedtools: listSplitAt(/[\s,、;]/),
  license: z.unknown().optional(),
  compatibility: z.unknown().optional(),
  metadata: z.unknown().optional(),
})

/** Reads a `SKILL.md`, or a skill that is all YAML or JSON. Throws a `config` failure that names the file. */
export function parseSkill(id: string, file: string, text: string): Skill {
  const { yaml, markdown } = /\.md$/i.test(file) ? splitFrontMatter(file, text) : { yaml: text, markdown: undefined }
  const written = readHeader(file, yaml)
  const instructions = (markdown ?? written.instructions ?? written.body ?? '').trim()
  const description = written.description || (instructions.split('\n', 1)[0] ?? '').replace(/^#+/, '')
  if (!description) throw new Failure('config', `${file} 里既没有 description，也没有正文`)
  const { license, compatibility, metadata } = written
  return {
    id,
    name: (written.name || id.replace(/\.skill\.\w+$/i, '')).normalize('NFKC'),
    description: oneLine(description).slice(0, LONGEST_DESCRIPTION),
    instructions,
    triggers: written.triggers,
    priority: written.priority,
    autoActivate: written.autoactivate,
    allowedTools: written.allowedtools,
    disallowedTools: written.disallowedtools,
    about: { license, compatibility, metadata },
  }
}

function splitFrontMatter(file: string, text: string) {
  const match = FRONT_MATTER.exec(text)
  if (!match) {
    throw new Failure('config', `${file} 没有以 front matter 开头`, {
      hint: '在文件最前面的两行 --- 之间写上 name 和 description',
    })
  }
  // Keep a line where the opening `---` was, so that errors give the file's own line numbers.
  const yaml = `${match[1]}\n${match[2]}`.replace(UNQUOTED_COLON, (_line, key, words) => key + JSON.stringify(words))
  return { yaml, markdown: text.slice(match[0].length) }
}

function readHeader(file: string, text: string): z.output<typeof header> {
  const yaml = new YamlFile(text, file)
  const value = yaml.value ?? {}
  if (!isRecord(value)) {
    throw new Failure('config', `${file} 的设置应为一行一个的“键: 值”`, { hint: '冒号用半角，后面留一个空格' })
  }
  const keys = Object.keys(value).filter((key) => value[key] !== null)
  const spellings = new Map(
    keys.map((key) => [
      key
        .normalize('NFKC')
        .toLowerCase()
        .replace(/[\s_-]/g, ''),
      key,
    ]),
  )
  // Other programs' keys are ignored, but a misspelt limit must not pass for no limit.
  const stray = [...spellings].find(([key]) => /allow.*tool/.test(key) && !(key in header.shape))
  if (stray) throw new Failure('config', `${file} 里的 ${stray[1]} 应写成 allowed-tools 或 disallowed-tools`)
  const result = header.safeParse(Object.fromEntries([...spellings].map(([key, spelt]) => [key, value[spelt]])))
  if (result.success) return result.data
  const problems = result.error.issues.map(({ path, message }) =>
    yaml.locate({ path: [spellings.get(String(path[0])) ?? ''], message }),
  )
  throw new Failure('config', `${file} 有误：\n${describeProblems(problems)}`)
}
