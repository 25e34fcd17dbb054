import { Failure } from '../../core/failure.ts'
import { nearestName } from '../../core/nearest.ts'
import type { Scope } from '../../core/scope.ts'
import { fitsPattern } from '../../files/walk.ts'
import type { Chat } from '../../qq/chat.ts'
import { fold } from '../../retrieval/tokens.ts'
import type { Restriction } from '../../runtime/caller.ts'
import { categoriesOf, hasTrait, namesOf } from '../../runtime/catalog.ts'
import { allowsSkill } from '../personas/persona.ts'
import { personas } from '../personas/personas.ts'
import { pinnedSkills } from './pins.ts'
import type { Skill } from './skill.ts'
import { type SkillSet, skills } from './skills.ts'

/** Tools that stay available whatever a skill allows. Without them it could not be read to its end, nor unloaded. */
const SKILL_TOOL = /^(list|load|get|read|search|unload|reload)_skill/

/** What the chat's persona allows. Outside a chat there is no persona. */
export function visibleIn(scope: Scope, chat: Chat | undefined, all: SkillSet): SkillSet {
  if (!chat) return all
  const allows = (name: string) => allowsSkill(scope.use(personas).of(chat), name)
  return {
    skills: all.skills.filter(({ id, name }) => allows(name) || allows(id)),
    broken: all.broken.filter(({ id }) => allows(id)),
  }
}

export async function findSkill(scope: Scope, chat: Chat | undefined, given: string): Promise<Skill> {
  const all = await scope.use(skills).list()
  const visible = visibleIn(scope, chat, all)
  const isMeant = (name: string) => fold(name) === fold(given)
  const named = (among: Skill[]) => among.find(({ name }) => isMeant(name)) ?? among.find(({ id }) => isMeant(id))
  const skill = named(visible.skills)
  if (skill) return skill
  if (named(all.skills)) {
    throw new Failure('denied', `这个角色不使用技能 ${given}`, { hint: '由主人把它加进这个角色的 skills' })
  }
  const broken = visible.broken.find(({ id }) => isMeant(id))
  if (broken) throw broken.failure
  const guess = nearestName(
    given,
    visible.skills.map(({ name }) => name),
  )
  throw new Failure('param', `没有叫 ${given} 的技能`, {
    hint: guess ? `是不是想用 ${guess}？` : '用 list_skills 查看',
  })
}

function keeping(isKept: (keys: string[]) => boolean, why: string): Restriction {
  return ({ entry, form }) => {
    const isNeeded = hasTrait(entry, 'core') || (entry.source === 'builtin' && SKILL_TOOL.test(entry.name))
    return isNeeded || isKept([...namesOf(entry), ...categoriesOf({ entry, form })])
      ? undefined
      : { reason: `${why}，不能使用 ${form.name}` }
  }
}

export function narrowingOf({ name, allowedTools, disallowedTools }: Skill): Restriction {
  const fits = (key: string, rule: string) => (rule.includes('*') ? fitsPattern(key, rule) : fold(key) === fold(rule))
  const isIn = (rules: string[], keys: string[]) => rules.some((rule) => keys.some((key) => fits(key, rule)))
  const isKept = (keys: string[]) =>
    (allowedTools.length === 0 || isIn(allowedTools, keys)) && !isIn(disallowedTools, keys)
  return keeping(isKept, `已加载的技能 ${name} 限定了工具`)
}

export function pinnedIn(scope: Scope, chat: Chat): SkillSet {
  const { skills: usable, broken } = visibleIn(scope, chat, scope.use(skills).known)
  const ids = usable.length + broken.length > 0 ? scope.use(pinnedSkills).ids() : []
  return { skills: usable.filter(({ id }) => ids.includes(id)), broken: broken.filter(({ id }) => ids.includes(id)) }
}

/** What a turn starts with. An unreadable skill may well have narrowed the tools, so it leaves none. */
export function pinnedNarrowings(scope: Scope, chat: Chat): Map<string, Restriction> {
  const pinned = pinnedIn(scope, chat)
  return new Map([
    ...pinned.skills.map((skill) => [skill.id, narrowingOf(skill)] as const),
    ...pinned.broken.map(
      ({ id }) => [id, keeping(() => false, `全局加载的技能 ${id} 读不了，修好或卸载之前`)] as const,
    ),
  ])
}
