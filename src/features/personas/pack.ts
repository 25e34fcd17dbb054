import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import type { JsonSchema } from '../../core/json-schema.ts'
import { misnamedTwinOf, readOptionalFile, readTextFile } from '../../core/text-file.ts'
import { describeProblems, validate } from '../../core/validate.ts'
import { YamlFile } from '../../core/yaml.ts'

export const MANIFEST = 'persona.yaml'
/** How many examples are used when `example_tags` does not choose. */
const UNTAGGED_EXAMPLES = 8

const tidy = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trim()
const prose = z.string().overwrite(tidy).default('')

/** A list, or its items in one line with commas or semicolons between. */
export const words = z.union([z.array(z.string()), z.string()], '应为列表').transform((given) =>
  [given]
    .flat()
    .flatMap((item) => item.split(/[,，、;；]/))
    .map((word) => word.trim())
    .filter(Boolean),
)

/** Undefined stands for `all`. */
const allowList = words
  .transform((names) => names.map((name) => name.normalize('NFKC')))
  .transform((names) => (names.length === 1 && names[0]?.toLowerCase() === 'all' ? undefined : names))
  .optional()

const manifest = z.object({
  id: z.string().optional(),
  name: z.string().trim().min(1).max(40),
  aliases: words.default([]),
  self_reference: words.default([]),
  profile: prose,
  brief: prose,
  behavior: prose,
  tools: allowList,
  skills: allowList,
  styles: z.array(z.object({ name: z.string().trim(), weight: z.number().min(0).default(1), note: prose })).default([]),
  example_tags: words.default([]),
})

const examples = z.array(z.object({ context: prose, line: z.string().trim().min(1), tags: words.default([]) }))

export type Style = z.output<typeof manifest>['styles'][number]

/** A persona as its author wrote it. */
export interface Pack {
  name: string
  aliases: string[]
  selfReference: string[]
  profile: string
  voice: string
  boundaries: string
  examples: { context: string; line: string }[]
  styles: Style[]
  /** Absent: all of them. */
  tools?: string[]
  skills?: string[]
}

/** Throws a `config` failure that names the file, the line and the cause. */
export function readPack(folder: string): Pack {
  const text = (file: string) => (existsSync(join(folder, file)) ? tidy(readTextFile(join(folder, file))) : '')
  if (!existsSync(join(folder, MANIFEST)) && !misnamedTwinOf(join(folder, MANIFEST))) {
    throw new Failure('config', `没有 ${join(folder, MANIFEST)}`, { hint: '核对角色名，或创建这个文件，至少写上 name' })
  }
  const written = readYaml(join(folder, MANIFEST), manifest, {})
  const all = readYaml(join(folder, 'examples.yaml'), examples, [])
  const isChosen = ({ tags }: (typeof all)[number]) => tags.some((tag) => written.example_tags.includes(tag))
  return {
    name: written.name,
    aliases: written.aliases,
    selfReference: written.self_reference,
    profile: [written.brief, written.profile, text('profile.md'), written.behavior].filter(Boolean).join('\n'),
    voice: text('voice.md'),
    boundaries: text('boundaries.md'),
    examples: written.example_tags.length > 0 ? all.filter(isChosen) : all.slice(0, UNTAGGED_EXAMPLES),
    styles: written.styles,
    tools: written.tools,
    skills: written.skills,
  }
}

export function readYaml<T>(path: string, schema: z.ZodType<T>, empty: unknown): T {
  const file = new YamlFile(readOptionalFile(path), path)
  const result = validate(schema, z.toJSONSchema(schema, { io: 'input' }) as JsonSchema, file.value ?? empty)
  if (result.ok) return result.value
  throw new Failure(
    'config',
    `${path} 有误：\n${describeProblems(result.problems.map((problem) => file.locate(problem)))}`,
  )
}
