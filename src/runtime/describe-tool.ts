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
  return {
    name: tool.name,
    source,
    keywords,
    effect: tool.effect,
    role: tool.role,
    traits: tool.traits ?? [],
    needs: tool.needs ?? {},
    ...(tool.quota && { hasQuota: true }),
    alternative: tool.alternative,
    unsupportedOn: [],
    forms: [own, ...aliases],
  }
}
