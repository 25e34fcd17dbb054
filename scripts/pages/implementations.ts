import { actionsBehind, type OneBotImplementation } from '../../src/qq/onebot/capabilities.ts'
import { DIALECTS } from '../../src/qq/onebot/dialects/index.ts'
import { knownImplementations } from '../../src/qq/protocols.ts'
import { hasTrait, namesOf, type ToolEntry } from '../../src/runtime/catalog.ts'
import { CATEGORIES } from '../../src/runtime/categories.ts'
import type { Catalog } from '../../src/runtime/registry.ts'
import { RECORDED_DIALECTS, recordedExchanges } from '../../test/support/recordings.ts'
import { code, table as markdownTable } from '../markdown.ts'

/** Tools whose definition does not show how they reach QQ, since every implementation serves them. */
const ALSO_USES: Record<string, string[]> = {
  get_bot_info: ['get_login_info'],
  get_master_info: ['get_stranger_info'],
  get_chat_history: ['get_group_msg_history'],
  open_forward: ['get_forward_msg'],
  get_group_context: ['get_group_info'],
  download_group_file_to_file: ['get_group_file_url'],
  send_file_message: ['upload_group_file'],
  get_speak_rank: ['get_cookies'],
  get_group_data: ['get_cookies'],
}

const KNOWN = await knownImplementations()

const USES_WEB_PAGES = ['groupStats', 'qzone']

const succeeded = new Map(
  RECORDED_DIALECTS.map((dialect) => [
    dialect as string,
    recordedExchanges(dialect).flatMap(({ request, response }) =>
      response.body?.status === 'ok' ? (request.body?.action ?? request.path.slice(1)) : [],
    ),
  ]),
)

function actionsOf(entry: ToolEntry): string[] {
  const named = namesOf(entry).filter((name) => DIALECTS.some(({ actions }) => name in actions))
  const needed = [entry.needs.qq ?? []].flat().flatMap(actionsBehind)
  const actions = [...(needed.length > 0 ? needed : named), ...(ALSO_USES[entry.name] ?? [])]
  return actions.length === 0 && hasTrait(entry, 'speaks') ? ['send_group_msg'] : actions
}

function support(entry: ToolEntry, { id, implementation }: (typeof KNOWN)[number]): string {
  if (entry.unsupportedOn.includes(id)) return '-'
  if (!('dialect' in implementation)) return 'source'
  const { name, dialect } = implementation as OneBotImplementation & { name: string }
  const actions = actionsOf(entry).filter((action) => dialect.has(action))
  if (ALSO_USES[entry.name]?.includes('get_cookies')) return actions.length > 0 ? 'web, history' : 'history'
  if (actions.length === 0 && USES_WEB_PAGES.includes(entry.forms[0].category)) return 'web'
  if (actions.length === 0 && !entry.needs.through) return 'fallback'
  return actions.some((action) => succeeded.get(name)?.includes(action)) ? 'recorded' : 'source'
}

/** The tools that talk to QQ. */
export const qqTools = ({ entries }: Catalog) =>
  entries.filter((entry) => actionsOf(entry).length > 0 || entry.needs.through)

export default function implementationsPage(catalog: Catalog): string {
  const tools = qqTools(catalog)
  const labels = KNOWN.map(({ implementation }) => implementation.label)
  const versions = KNOWN.map(({ implementation }) => implementation.version)
  const served = KNOWN.map((known) => tools.filter((entry) => support(entry, known) !== '-').length)
  const sections = Object.keys(CATEGORIES).flatMap((category) => {
    const rows = tools
      .filter(({ forms }) => forms[0].category === category)
      .map((entry) => [code(entry.name), ...KNOWN.map((known) => support(entry, known))])
    return rows.length > 0 ? `## ${category}\n\n${markdownTable(['Tool', ...labels], rows)}` : []
  })
  return [
    '# Tools by implementation',
    'Which OneBot implementation serves each tool that talks to QQ, and on what evidence. None of it was run against QQ itself. An alias is served wherever its tool is.',
    markdownTable(
      ['Mark', 'Meaning'],
      [
        [
          'recorded',
          "The tool's main action is in `test/fixtures/wire/`, recorded from the implementation's own protocol layer with an invented QQ beneath it",
        ],
        [
          'source',
          "Checked against the implementation's source only, through `src/qq/onebot/dialects/` and the simulator",
        ],
        ['web', "Through QQ's private web pages, with the implementation's cookies. Tested only against a stand-in"],
        ['history', 'From the messages that baibao stored'],
        ['fallback', 'The action is missing, so the tool depends on another way, such as the link in the message'],
        ['-', 'Fails as `unsupported`, and is left out of search'],
      ],
    ),
    markdownTable(
      ['', ...labels],
      [
        ['Version read', ...versions],
        [`Served, of ${tools.length}`, ...served.map(String)],
      ],
    ),
    ...sections,
  ].join('\n\n')
}
