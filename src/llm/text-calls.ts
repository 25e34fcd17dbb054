import type { Prompt } from './messages.ts'
import { CALL_OPENS, CODE, withoutThoughts } from './repair.ts'

const TAGS = 'tool_use|tool_calls?|function_calls?|invoke|tool_code|function|parameter|arg_key'
/** Each family's own markup, which its server should have turned into a call. Markup that prose follows is only named. */
const MARKUP = new RegExp(
  [
    `<(?:\\w+:)?(?:${TAGS})(?:=[\\w."'-]+)?${CALL_OPENS}`,
    '<parameter=[^<>]+>[^]*</(?:parameter|function)>',
    '[｜|]+ ?DSML ?[｜|]+ ?\\w+(?: name=|[>›＞](?! ?\\p{Script=Han}))',
    '<[｜|]tool[▁_]call[\\w▁]*[｜|]?>(?! ?\\p{Script=Han})',
    '\\[TOOL_(?:CALLS?|REQUEST)\\]\\s*[\\w[{]',
    'to=functions\\.\\w|functions\\.\\w+:\\d',
  ].join('|'),
  'iu',
)
const CODE_SPANS = new RegExp(CODE, 'g')
/** A call with no markup: a JSON object with a name, or a line that looks like a function call. */
const BARE = /"(?:name|tool|tool_name)"\s*:\s*"([\w-]+)"|^[\s[]*(?:functions\.)?(\w+) ?(?:\(.*\)|\{.*\})\]?\s*$/gm

/** Whether a model wrote a call into its text, where nothing runs it. */
export function holdsCall(raw: string, prompt: Prompt): boolean {
  // A model that meant to call from within its thinking says nothing after it.
  const text = withoutThoughts(raw).trim() || raw
  if (MARKUP.test(text.replace(CODE_SPANS, ''))) return true
  // A tool that is not ours is an example, as is anything in backticks within a sentence.
  const unquoted = text.replace(CODE_SPANS, (code) => (code.startsWith('```') ? code : ''))
  return [...unquoted.matchAll(BARE)].some(([, named, called]) => wasOffered(named ?? called ?? '', prompt))
}

/** Listed, or shown as a signature at the start of a line. */
function wasOffered(name: string, { tools = [], messages }: Prompt): boolean {
  const shown = messages.flatMap((message) =>
    message.role === 'user' ? message.text : message.calls.map(({ result }) => `\n${result}`),
  )
  return tools.some((tool) => tool.name === name) || shown.some((text) => text.includes(`\n${name}(`))
}
