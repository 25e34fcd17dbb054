import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging, shownAs } from '../../runtime/values.ts'
import { findSkill, narrowingOf, visibleIn } from './access.ts'
import { skillFiles, skillFileText } from './files.ts'
import { matchingSkills } from './offer.ts'
import { pinnedSkills } from './pins.ts'
import type { Skill } from './skill.ts'
import { type SkillSet, skills } from './skills.ts'

const PAGE_CHARS = 15_000
/** A turn's results are cut at 6,000 characters. */
const TURN_PAGE_CHARS = 5000
/** A pinned skill's text costs tokens in every turn, so its length is limited. */
const LONGEST_PINNED = 8000
const FILES_NAMED = 20

const skillName = z.string().trim().min(1).max(100)
const textRange = { offset: z.int().nonnegative().optional(), max_chars: z.int().positive().optional() }
type Range = { offset?: number; max_chars?: number }

const unlessEmpty = <Item>(items: Item[]) => (items.length > 0 ? items : undefined)
const problemsOf = ({ broken }: SkillSet) => unlessEmpty(broken.map(({ failure }) => failure.explanation))
const summary = ({ name, description }: Skill) => ({ name, description })

function excerpt(whole: string, { offset = 0, max_chars }: Range, { caller }: ToolContext) {
  if (offset > whole.length) throw new Failure('param', `offset 超出了全文的 ${whole.length} 字`)
  const end = offset + Math.min(max_chars ?? PAGE_CHARS, caller.turn ? TURN_PAGE_CHARS : PAGE_CHARS)
  const cut = end + Number(/[\udc00-\udfff]/.test(whole[end] ?? ''))
  return { text: whole.slice(offset, cut), total_chars: whole.length, next_offset: cut < whole.length ? cut : null }
}

const readOn = (tool: string, next: number | null) =>
  next === null ? [] : [`（未完，用 ${tool} 的 offset=${next} 继续读）`]

async function disclose(skill: Skill, range: Range, context: ToolContext, lead: string) {
  const { text, ...place } = excerpt(skill.instructions, range, context)
  const { allowedTools, disallowedTools } = skill
  const files = (await skillFiles(context.scope, skill))
    .map(({ path }) => path)
    .filter((path) => !/^skill\.\w+$/i.test(path))
  const line = (label: string, items: string[]) => (items.length > 0 ? [`${label}：${items.join('、')}`] : [])
  const value = {
    ...summary(skill),
    ...skill.about,
    allowed_tools: unlessEmpty(allowedTools),
    disallowed_tools: unlessEmpty(disallowedTools),
    files,
    instructions: text,
    ...place,
  }
  const heading = [
    lead,
    ...line('只用这些工具', allowedTools),
    ...line('不用这些工具', disallowedTools),
    ...line('附带文件（用 read_skill_file 读）', files.slice(0, FILES_NAMED)),
  ]
  return shownAs(
    value,
    [...(range.offset ? [] : heading), text, ...readOn('get_skill_info', place.next_offset)].join('\n'),
  )
}

export const listSkills = defineTool({
  name: 'list_skills',
  category: 'skills',
  description: '列出已安装的技能',
  effect: 'read',
  role: 'member',
  input: z.object({}),
  async run(_args, { scope, caller, use }) {
    const visible = visibleIn(scope, caller.chat, await use(skills).list())
    const pinned = visible.skills.length > 0 ? use(pinnedSkills).ids() : []
    const stateOf = ({ id }: Skill) => (pinned.includes(id) ? '全局' : caller.narrowings?.has(id) ? '本轮' : undefined)
    return {
      skills: visible.skills.map((skill) => ({ ...summary(skill), loaded: stateOf(skill) })),
      problems: problemsOf(visible),
    }
  },
})

export const searchSkills = defineTool({
  name: 'search_skills',
  category: 'skills',
  description: '按关键词查找技能',
  effect: 'read',
  role: 'member',
  input: z.object({ query: z.string().trim().min(1).max(1000), limit: z.int().min(1).max(100).default(10) }),
  run: async ({ query, limit }, { scope, caller, use }) =>
    matchingSkills(scope, caller.chat, await use(skills).list(), query)
      .slice(0, limit)
      .map(summary),
})

export const loadSkill = defineTool({
  name: 'load_skill',
  category: 'skills',
  description: '加载一个技能，取得它的操作说明',
  effect: 'write',
  role: 'member',
  input: z.object({ name: skillName, persist_global: z.boolean().optional().describe('对所有会话长期生效，仅主人') }),
  prepare({ persist_global }, plan) {
    if (persist_global) plan.require('owner', '全局加载技能')
    else plan.effect = 'read'
  },
  summary: '加载一个技能',
  async run({ name, persist_global }, context) {
    const { scope, caller, use } = context
    const skill = await findSkill(scope, caller.chat, name)
    if (persist_global && skill.instructions.length > LONGEST_PINNED) {
      throw new Failure('limit', `全局加载的说明每轮都要发给模型，不能超过 ${LONGEST_PINNED} 字`, {
        hint: '把细节移到技能的 references 文件夹',
      })
    }
    if (persist_global) use(pinnedSkills).add(skill.id)
    caller.narrowings?.set(skill.id, narrowingOf(skill))
    return disclose(skill, {}, context, `已${persist_global ? '全局' : ''}加载技能 ${skill.name}`)
  },
  afterword: false,
})

export const getSkillInfo = defineTool({
  name: 'get_skill_info',
  category: 'skills',
  description: '查看一个技能的介绍和说明，不加载',
  effect: 'read',
  role: 'member',
  input: z.object({ name: skillName, ...textRange }),
  async run({ name, ...range }, context) {
    const skill = await findSkill(context.scope, context.caller.chat, name)
    return disclose(skill, range, context, `${skill.name}：${skill.description}`)
  },
})

export const listSkillFiles = defineTool({
  name: 'list_skill_files',
  category: 'skills',
  description: '列出一个技能附带的文件',
  effect: 'read',
  role: 'member',
  input: z.object({ name: skillName, ...paging }),
  run: async ({ name, ...range }, { scope, caller }) =>
    page(await skillFiles(scope, await findSkill(scope, caller.chat, name)), range),
})

export const readSkillFile = defineTool({
  name: 'read_skill_file',
  category: 'skills',
  description: '读一个技能附带的文本文件',
  effect: 'read',
  role: 'member',
  input: z.object({ name: skillName, path: z.string().min(1).max(500), ...textRange }),
  async run({ name, path, ...range }, context) {
    const skill = await findSkill(context.scope, context.caller.chat, name)
    const { text, ...place } = excerpt(await skillFileText(context.scope, skill, path), range, context)
    return shownAs(
      { path, content: text, ...place },
      [text, ...readOn('read_skill_file', place.next_offset)].join('\n'),
    )
  },
})

export const unloadSkill = defineTool({
  name: 'unload_skill',
  category: 'skills',
  description: '卸载已加载的技能，文件保留',
  effect: 'write',
  role: 'owner',
  input: z.object({ name: skillName }),
  summary: '卸载一个技能',
  async run({ name }, { scope, caller, use }) {
    // One that is broken or gone can still be unloaded, by its folder's name.
    const id = use(pinnedSkills).ids().includes(name) ? name : (await findSkill(scope, undefined, name)).id
    return { name, was_loaded: [use(pinnedSkills).remove(id), caller.narrowings?.delete(id)].includes(true) }
  },
})

export const reloadSkills = defineTool({
  name: 'reload_skills',
  category: 'skills',
  description: '重新读取所有技能，并报告读不了的',
  effect: 'read',
  role: 'owner',
  input: z.object({}),
  async run(_args, { use }) {
    const all = await use(skills).list({ afresh: true })
    return { count: all.skills.length, skills: all.skills.map(({ name }) => name), problems: problemsOf(all) }
  },
})
