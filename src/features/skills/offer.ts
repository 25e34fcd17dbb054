import type { TurnTopic } from '../../conversation/turn-context.ts'
import type { Scope } from '../../core/scope.ts'
import type { Chat } from '../../qq/chat.ts'
import { PhraseIndex } from '../../retrieval/phrases/phrase-index.ts'
import { readRequest } from '../../retrieval/phrases/request.ts'
import { closeToBest } from '../../retrieval/ranking.ts'
import { fold } from '../../retrieval/tokens.ts'
import type { Caller } from '../../runtime/caller.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { pinnedIn, visibleIn } from './access.ts'
import type { Skill } from './skill.ts'
import { type SkillSet, skills } from './skills.ts'

const MOST_OFFERED = 3
const MOST_NAMED = 20
const SHOWN_DESCRIPTION = 200
const CUTOFF = 0.3
/** The share of a tool's minimum search score that a skill needs, as it has fewer words to match. */
const SHARE_OF_BAR = 0.6
const QUERY_CHARS = 300

const indexes = new WeakMap<SkillSet, PhraseIndex>()

function indexOf(all: SkillSet): PhraseIndex {
  let index = indexes.get(all)
  if (!index) {
    index = new PhraseIndex()
    for (const { name, description, triggers } of all.skills) {
      index.add({ names: [name], descriptions: [description], keywords: triggers })
    }
    indexes.set(all, index)
  }
  return index
}

/** Those named or triggered by the text, then those whose description shares words with it. */
export function matchingSkills(scope: Scope, chat: Chat | undefined, all: SkillSet, text: string): Skill[] {
  const visible = visibleIn(scope, chat, all).skills
  if (visible.length === 0) return []
  const query = fold(text.slice(0, QUERY_CHARS))
  const called = visible.filter(
    ({ name, triggers }) => fold(name) === query || triggers.some((it) => fold(text).includes(fold(it))),
  )
  const index = indexOf(all)
  const { terms, bar } = readRequest(text, index)
  const hits = index
    .score(terms)
    .filter(({ score }) => query.length === 1 || score >= bar * SHARE_OF_BAR)
    .flatMap(({ item: document, score }) =>
      visible.filter(({ id }) => id === all.skills[document]?.id).map((item) => ({ item, score })),
    )
  // Words that most skills share score next to nothing, and still find them.
  const holding = visible.filter(({ description }) => query.length > 1 && fold(description).includes(query))
  return [...new Set([...called, ...closeToBest(hits, CUTOFF).map(({ item }) => item), ...holding])]
}

const asCall = (tool: string, { name, description }: Skill) =>
  `${tool}(name=${JSON.stringify(name)}) 技能：${description.slice(0, SHOWN_DESCRIPTION)}`

/** Lines for `tool_search`. A read-only MCP client cannot load a skill, and loses nothing by reading it instead. */
export async function findSkills(scope: Scope, caller: Caller, query: string): Promise<string[]> {
  const tool = ['load_skill', ...(caller.chat ? [] : ['get_skill_info'])].find((name) =>
    scope.use(pipeline).allows(name, caller),
  )
  if (!tool) return []
  const matching = matchingSkills(scope, caller.chat, await scope.use(skills).list(), query)
  return matching.slice(0, MOST_OFFERED).map((skill) => asCall(tool, skill))
}

/** Lines for a turn: pinned skills in full, likely ones by description, and the rest by name. */
export function skillLines(scope: Scope, caller: Caller, { chat, text }: TurnTopic): string[] {
  const all = scope.use(skills).known
  const pinned = pinnedIn(scope, chat).skills
  const lines = pinned.map(({ name, instructions }) => `按技能 ${name} 的说明行事：\n${instructions}`)
  if (!scope.use(pipeline).allows('load_skill', caller)) return lines
  const isOffered = (skill: Skill) => skill.autoActivate && !pinned.includes(skill)
  const likely = matchingSkills(scope, chat, all, text).filter(isOffered).slice(0, MOST_OFFERED)
  const others = visibleIn(scope, chat, all).skills.filter((skill) => isOffered(skill) && !likely.includes(skill))
  const names = others.slice(0, MOST_NAMED).map(({ name }) => name)
  return [
    ...lines,
    ...likely.map((skill) => asCall('load_skill', skill)),
    ...(names.length > 0 ? [`可用 load_skill 加载的技能：${names.join('、')}`] : []),
  ]
}
