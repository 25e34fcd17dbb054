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
  if (ALSO_USES[entry.name] === 'getCookies') return had.length > 0 ? '网页、本地' : '本地'
  if (had.length === 0 && USES_WEB_PAGES.includes(entry.forms[0].category)) return '网页'
  if (had.length === 0 && !entry.needs.through) return '变通'
  const callsBehind: (capability: Capability) => string[] = id.startsWith('milky/') ? apisBehind : actionsBehind
  const own = had.flatMap(callsBehind)
  const calls = own.length === 0 && hasTrait(entry, 'speaks') ? callsBehind('group messages') : own
  return calls.some((call) => succeeded.get(id)?.includes(call)) ? '录制' : '源码'
}

const protocolOf = ({ id }: Known) => PROTOCOLS.find(({ key }) => id.startsWith(`${key}/`))?.label

export default function implementationsPage(catalog: Catalog): string {
  const tools = qqTools(catalog)
  const labels = KNOWN.map((known) => `${known.implementation.label}（${protocolOf(known)}）`)
  const versions = KNOWN.map(({ implementation }) => implementation.version)
  const served = KNOWN.map((known) => tools.filter((entry) => support(entry, known) !== '-').length)
  const sections = Object.entries(CATEGORIES).flatMap(([category, label]) => {
    const rows = tools
      .filter(({ forms }) => forms[0].category === category)
      .map((entry) => [code(entry.name), ...KNOWN.map((known) => support(entry, known))])
    return rows.length > 0 ? `## ${label}（${category}）\n\n${markdownTable(['工具', ...labels], rows)}` : []
  })
  return [
    '# 各协议端的支持情况',
    '要和 QQ 打交道的工具在哪些协议端上能用，依据是什么。都没有在真实的 QQ 上试过。别名和它的工具一样。',
    markdownTable(
      ['标记', '含义'],
      [
        ['录制', '主要的操作在 `test/fixtures/wire/` 里有录制数据，录自协议端自己的协议层，底下的 QQ 是虚构的'],
        ['源码', '只对照过协议端的源码或文档，在模拟器上跑过'],
        ['网页', '带着协议端的 Cookie 访问 QQ 的非公开网页，只在替身上试过'],
        ['本地', '取自百宝存下的消息'],
        ['变通', '协议端没有这个操作，靠别的办法，比如消息里的链接'],
        ['-', '报 `unsupported`，搜索时也不出现'],
      ],
    ),
    markdownTable(
      ['', ...labels],
      [
        ['对照的版本', ...versions],
        [`${tools.length} 个里能用的`, ...served.map(String)],
      ],
    ),
    ...sections,
  ].join('\n\n')
}
