import { groupChat } from '../../src/qq/chat.ts'
import { CATEGORIES } from '../../src/runtime/categories.ts'
import type { Catalog } from '../../src/runtime/registry.ts'
import { signatureOf } from '../../src/runtime/signature.ts'
import { code, table } from '../markdown.ts'

const LEGEND =
  '带 `?` 的参数可以不给，`=` 后面是默认值，`≤` 后面是上限；聊天之外，`group_id` 没有默认值。性质分为 read（只读）、write（有改动）和 destructive（不可撤销）。'

export default function toolsPage({ entries }: Catalog): string {
  const named = entries.flatMap((entry) => entry.forms.map((form) => ({ entry, form })))
  const sections = Object.entries(CATEGORIES).flatMap(([category, label]) => {
    const rows = named
      .filter(({ form }) => form.category === category)
      .map(({ entry, form }) => [
        code(signatureOf(form, groupChat(0))),
        form.name === entry.name ? form.description : `${code(entry.name)} 的别名`,
        entry.effect,
        entry.traits.includes('locked') ? `${entry.role}，默认锁定` : entry.role,
      ])
    return rows.length > 0 ? `## ${label}（${category}）\n\n${table(['调用', '作用', '性质', '身份'], rows)}` : []
  })
  const summary = `共 ${entries.length} 个工具，${named.length} 个名字。${LEGEND}`
  return ['# 全部工具', summary, ...sections].join('\n\n')
}
