import { maskedJson } from '../../src/core/secrets.ts'
import { openai } from '../../src/llm/protocols/openai.ts'
import { toWireTool } from '../../src/llm/wire-prompt.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { schemaFor } from '../../src/runtime/catalog.ts'
import { postAction } from '../../test/support/simulator.ts'
import { GROUP, OWNER } from './community.ts'

// Three ways to put the same tools before a model. A way may change what a request shows (`show`), what a call answers
// (`answer`), and how a tool is searched for (`query`). The host, its rules, its history and its tools stay the same.

const SEARCH_RULE = /^- .*tool_search.*\n/m
const SIGNATURES = /\n可能用到的工具：\n.*$/s
const OURS_ALONE = ['call_tool', 'call_read_tool', 'run_script']

/** Tools that chatai-plugin serves with one OneBot read. */
const PASSED_THROUGH = {
  get_group_info: 'get_group_info',
  get_group_list: 'get_group_list',
  get_group_member_info: 'get_group_member_info',
  get_group_notice: '_get_group_notice',
  get_group_files: 'get_group_root_files',
  get_file_url: 'get_group_file_url',
  get_chat_history: 'get_group_msg_history',
}

/** What an owner could use in the group, as function definitions: nothing locked or unconfigured, and no aliases. */
function definitions(pipeline) {
  return pipeline
    .permitted({ via: 'chat', userId: OWNER, chat: groupChat(GROUP) })
    .filter(({ form }) => !OURS_ALONE.includes(form.name))
    .map(({ form }) => {
      const described = { ...form, inputSchema: schemaFor(form, true) }
      const { name, description, inputSchema: parameters } = toWireTool(described, { protocol: openai, model: '' })
      return { type: 'function', function: { name, description, parameters } }
    })
}

const withoutSignatures = (messages) =>
  messages.map((message) =>
    message.role === 'user' ? { ...message, text: message.text.replace(SIGNATURES, '') } : message,
  )

export const baibao = () => ({ canScript: true, show: (request) => request, query: (_name, words) => words })

export function listEverything({ pipeline, sim }) {
  const tools = definitions(pipeline).filter((tool) => tool.function.name !== 'tool_search')
  return {
    show: ({ system, messages }) => ({
      tools,
      system: system.replace(SEARCH_RULE, ''),
      messages: withoutSignatures(messages),
    }),
    async answer(name, args, { value }) {
      if (!(name in PASSED_THROUGH)) return typeof value === 'string' ? value : maskedJson(value ?? { success: true })
      const response = await postAction(sim, PASSED_THROUGH[name], { group_id: GROUP, ...args })
      const { status, data } = await response.json()
      return JSON.stringify(status === 'ok' ? data : value)
    },
  }
}

export function loadBySearch({ pipeline }) {
  const all = definitions(pipeline)
  const always = ['say', 'react', 'wait', 'tool_search', 'recall_chat', 'look']
  const loadedIn = new Map()
  const among = (names) => all.filter((tool) => names.includes(tool.function.name))
  const deferred = all.map((tool) => tool.function).filter(({ name }) => !always.includes(name))

  function find(query) {
    const rank = ({ name, description }) =>
      [name === query, name.startsWith(query), `${name} ${description}`.includes(query)].indexOf(true)
    return deferred
      .filter((tool) => rank(tool) >= 0)
      .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
      .slice(0, 5)
  }

  return {
    show: ({ system, messages }, chat) => ({
      tools: [...among(always), ...among(loadedIn.get(chat) ?? [])],
      system,
      messages: withoutSignatures(messages),
    }),
    query: (name, words) => words.split(' ').find((word) => find(word).some((hit) => hit.name === name)) ?? name,
    answer(name, { query }, { text }, chat) {
      if (name !== 'tool_search') return text
      const hits = find(query)
      loadedIn.set(chat, [...(loadedIn.get(chat) ?? []), ...hits.map((hit) => hit.name)])
      return hits.map((hit) => `${hit.name} ${hit.description}`).join('\n')
    },
    forget: () => loadedIn.clear(),
  }
}
