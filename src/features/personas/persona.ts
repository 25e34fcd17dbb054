import { join } from 'node:path'
import { Failure } from '../../core/failure.ts'
import type { Pack, Style } from './pack.ts'

/** A persona's prompt costs tokens in every request, so its length is limited. */
const LONGEST_PROMPT = 20_000

export interface Persona {
  id: string
  name: string
  /** Everything that it answers to, its name first. */
  names: string[]
  /** For the system prompt. It changes only when the files do. */
  prompt: string
  styles: Style[]
  /** Names and categories of the tools that it may use. Absent: whatever the policy allows. */
  tools: readonly string[] | undefined
  /** Absent: all of them. */
  skills: readonly string[] | undefined
  /** These paths need not exist. */
  stickersFolder: string
  knowledgeFolder: string
}

export function toPersona(id: string, folder: string, pack: Pack): Persona {
  const { name, aliases, styles, tools, skills } = pack
  const prompt = promptOf(pack)
  if (prompt.length > LONGEST_PROMPT) {
    throw new Failure('config', `${folder} 的设定有 ${prompt.length} 字，超过了 ${LONGEST_PROMPT} 字的上限`, {
      hint: '把不必每次都读的资料移到 knowledge 文件夹',
    })
  }
  return {
    id,
    name,
    names: [...new Set([name, ...aliases])],
    prompt,
    styles,
    tools,
    skills,
    stickersFolder: join(folder, 'stickers'),
    knowledgeFolder: join(folder, 'knowledge'),
  }
}

function promptOf({ name, aliases, selfReference, profile, voice, boundaries, examples }: Pack): string {
  const clause = (lead: string, words: string[]) => (words.length > 0 ? `，${lead}${words.join('、')}` : '')
  const section = (title: string, text: string) => text && `${title}：\n${text}`
  const otherNames = aliases.filter((alias) => alias !== name)
  const samples = examples.map(({ context, line }) => (context ? `${context} → ${line}` : line))
  return [
    `你叫${name}${clause('大家也叫你', otherNames)}${clause('自称', selfReference)}。`,
    profile,
    section('说话方式', voice),
    section('底线', boundaries),
    section('语气示例（不是真事，不要照抄）', samples.join('\n')),
  ]
    .filter(Boolean)
    .join('\n')
}

/** `keys` are a tool's names and its category. The tools without which no turn works are the door's to exempt. */
export function allowsTool({ tools }: Persona, keys: readonly string[]): boolean {
  return tools === undefined || keys.some((key) => tools.includes(key))
}

export function allowsSkill({ skills }: Persona, name: string): boolean {
  return skills === undefined || skills.includes(name)
}

/** One of the styles, by weight. `chance` is from 0 up to 1. */
export function pickStyle(styles: readonly Style[], chance: number): Style | undefined {
  let remaining = chance * styles.reduce((sum, { weight }) => sum + weight, 0)
  return styles.find(({ weight }) => {
    remaining -= weight
    return remaining < 0
  })
}
