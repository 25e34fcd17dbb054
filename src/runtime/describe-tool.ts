import { Dialect } from '../qq/onebot/dialects/dialect.ts'
import { DIALECTS } from '../qq/onebot/dialects/index.ts'
import type { ToolEntry } from './catalog.ts'
import { toForm } from './form.ts'
import type { ToolDefinition } from './tool.ts'

/** A definition's catalog entry. */
export function describeTool(tool: ToolDefinition, source: ToolEntry['source'], keywords: string[] = []): ToolEntry {
  const { category } = tool
  const own = toForm(tool.name, category, tool.description, tool.input)
  const aliases = Object.entries(tool.aliases ?? {}).map(([name, alias]) =>
    toForm(name, alias.category ?? category, alias.description ?? tool.description, alias.input ?? tool.input),
  )
  const ways = [tool.needs?.action ?? [], tool.needs?.through ?? []].flat()
  const serves = (dialect: Dialect) => ways.length === 0 || ways.some((way) => dialect.has(way))
  return {
    name: tool.name,
    source,
    keywords,
    effect: tool.effect,
    role: tool.role,
    traits: tool.traits ?? [],
    needs: tool.needs ?? {},
    alternative: tool.alternative,
    unsupportedOn: DIALECTS.flatMap((definition) => (serves(new Dialect(definition)) ? [] : definition.name)),
    forms: [own, ...aliases],
  }
}
