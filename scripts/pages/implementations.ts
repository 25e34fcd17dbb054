import type { Capability } from '../../src/qq/capabilities.ts'
import { apisBehind } from '../../src/qq/milky/capabilities.ts'
import { actionsBehind } from '../../src/qq/onebot/capabilities.ts'
import { knownImplementations, PROTOCOLS } from '../../src/qq/protocols.ts'
import { hasTrait, type ToolEntry } from '../../src/runtime/catalog.ts'
import { CATEGORIES } from '../../src/runtime/categories.ts'
import type { Catalog } from '../../src/runtime/registry.ts'
import { RECORDED_DIALECTS, recordedExchanges } from '../../test/support/recordings.ts'
import { code, table as markdownTable } from '../markdown.ts'

/** What tools use of QQ without declaring it, since they have another way or every implementation has it. */
const ALSO_USES: Record<string, Capability> = {
  get_bot_info: 'getLogin',
  get_master_info: 'getProfile',
  get_chat_history: 'fetchHistory',
  open_forward: 'getForward',
  get_group_context: 'getGroup',
  download_group_file_to_file: 'groupFileUrl',
  send_file_message: 'uploadFile',
  get_speak_rank: 'getCookies',
  get_group_data: 'getCookies',
  get_file: 'freshCopy',
  ocr_image: 'recogniseText',
  get_bot_status: 'getStatus',
  get_login_info: 'getLogin',
  get_version_info: 'getVersion',
  get_record: 'getRecord',
}

const KNOWN = await knownImplementations()
type Known = (typeof KNOWN)[number]

const USES_WEB_PAGES = ['groupStats', 'qzone']

const RECORDINGS = [...RECORDED_DIALECTS.map((name) => [`onebot/${name}`, name]), ['milky/llbot', 'llbot-milky']]

/** The calls that succeeded in an implementation's recording. */
const succeeded = new Map(
  RECORDINGS.map(([id, file = '']) => [
    id,
    recordedExchanges(file).flatMap(({ request, response }) =>
      response.body?.status === 'ok' ? (request.body?.action ?? request.path.split('/').at(-1)) : [],
    ),
  ]),
)

function capabilitiesOf(entry: ToolEntry): Capability[] {
  const used = [entry.needs.qq ?? [], ALSO_USES[entry.name] ?? []].flat()
  return used.length === 0 && hasTrait(entry, 'speaks') ? ['group messages'] : used
}

/** The tools that talk to QQ. `call_api` only passes on what it is given. */
export const qqTools = ({ entries }: Catalog) =>
  entries.filter((entry) => entry.needs.through || (capabilitiesOf(entry).length > 0 && entry.name !== 'call_api'))

function support(entry: ToolEntry, { id, implementation }: Known): string {
  if (entry.unsupportedOn.includes(id)) return '-'
  const had = capabilitiesOf(entry).filter((capability) => implementation.has(capability))
  if (ALSO_USES[entry.name] === 'getCookies') return had.length > 0 ? 'web, history' : 'history'
  if (had.length === 0 && USES_WEB_PAGES.includes(entry.forms[0].category)) return 'web'
  if (had.length === 0 && !entry.needs.through) return 'fallback'
  const callsBehind: (capability: Capability) => string[] = id.startsWith('milky/') ? apisBehind : actionsBehind
  const own = had.flatMap(callsBehind)
  const calls = own.length === 0 && hasTrait(entry, 'speaks') ? callsBehind('group messages') : own
  return calls.some((call) => succeeded.get(id)?.includes(call)) ? 'recorded' : 'source'
}

const protocolOf = ({ id }: Known) => PROTOCOLS.find(({ key }) => id.startsWith(`${key}/`))?.label

export default function implementationsPage(catalog: Catalog): string {
  const tools = qqTools(catalog)
  const labels = KNOWN.map((known) => `${known.implementation.label} (${protocolOf(known)})`)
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
    'Which implementation of each protocol serves each tool that talks to QQ, and on what evidence. None of it was run against QQ itself. An alias is served wherever its tool is.',
    markdownTable(
      ['Mark', 'Meaning'],
      [
        [
          'recorded',
          "The tool's main action is in `test/fixtures/wire/`, recorded from the implementation's own protocol layer with an invented QQ beneath it",
        ],
        ['source', "Checked only against the implementation's source or documentation, and the simulator"],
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
