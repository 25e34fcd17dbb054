import { groupChat } from '../../src/qq/chat.ts'
import { CATEGORIES } from '../../src/runtime/categories.ts'
import type { Catalog } from '../../src/runtime/registry.ts'
import { signatureOf } from '../../src/runtime/signature.ts'
import { code, table } from '../markdown.ts'

export default function toolsPage({ entries }: Catalog): string {
  const named = entries.flatMap((entry) => entry.forms.map((form) => ({ entry, form })))
  const sections = Object.entries(CATEGORIES).flatMap(([category, label]) => {
    const rows = named
      .filter(({ form }) => form.category === category)
      .map(({ entry, form }) => [
        code(signatureOf(form, groupChat(0))),
        form.name === entry.name ? form.description : `Alias of ${code(entry.name)}`,
        entry.effect,
        entry.traits.includes('locked') ? `${entry.role}, locked` : entry.role,
      ])
    return rows.length > 0 ? `## ${category} (${label})\n\n${table(['Call', 'Does', 'Effect', 'Role'], rows)}` : []
  })
  const summary = `${entries.length} tools under ${named.length} names. Outside a chat, \`group_id\` has no default.`
  return ['# Tools', summary, ...sections].join('\n\n')
}
