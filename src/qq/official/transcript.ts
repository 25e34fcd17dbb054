import type { Fields } from '../values.ts'

// QQ flattens other people's messages into text: a merged forward, a quoted quote, and the chat before a mention.
//
//   [群聊的聊天记录]
//   === 消息 1 ===
//   [消息内容] 看这个
//   [发送者] 小明
//   [附件1] 类型:图片 文件名:A1.jpg 尺寸:10x10 大小:1.0KB URL:https://…
//   [关联消息]
//   --- 第1条 ---
//       [消息内容] what it quotes or forwards, indented
//
// Nothing is escaped, so a sender can imitate any line. Nothing read here may be taken for proof of who said what.

const OUTER_HEADING = /^=== 消息 \d+ ===$/m
const INNER_HEADING = /^--- 第\d+条 ---$/m
const FIELD = /^\[(消息内容|发送者|消息类型|附件\d+)\] ?/m
const RELATED = /^\[关联消息\]$/m
const ATTACHMENT = /^类型:(\S+)(?: 文件名:(.*?))?(?: 尺寸:\S+)?(?: 大小:\S+)?(?: URL:(\S+))?$/
const CONTENT_TYPES: Record<string, string> = { 图片: 'image', 动图: 'image', 视频: 'video', 语音: 'voice' }
const RECORD_TITLE = /^\[.*聊天记录\]$/
/** QQ itself nests merged forwards no deeper. */
const DEEPEST = 3

/** The messages in such a text, each shaped like one of `msg_elements`. None for any other text. */
export function readTranscript(text: string): Fields[] {
  const [title = '', ...entries] = text.split(OUTER_HEADING)
  return title.trim() === '' || RECORD_TITLE.test(title.trim()) ? entries.map((entry) => readEntry(entry, 1)) : []
}

function readEntry(entry: string, depth: number): Fields {
  const relatedAt = RELATED.exec(entry)?.index ?? entry.length
  const [unlabelled = '', ...labelled] = entry.slice(0, relatedAt).split(FIELD)
  const valuesOf = (label: string) =>
    labelled.filter((_part, at) => at % 2 === 1 && labelled[at - 1]?.startsWith(label)).map((value) => value.trim())
  const content = [unlabelled, ...valuesOf('消息内容')].join('\n').trim()
  // Under any other message stands only what it quotes, which is not its own.
  const related = RECORD_TITLE.test(content) && depth <= DEEPEST ? entry.slice(relatedAt).split(INNER_HEADING) : []
  const msg_elements = related.slice(1).map((inner) => readEntry(inner.replace(/^ {4}/gm, ''), depth + 1))
  return {
    content: msg_elements.length > 0 ? '' : content,
    author: { username: valuesOf('发送者').at(-1) },
    attachments: valuesOf('附件').map(readAttachment),
    msg_elements,
  }
}

function readAttachment(line: string): Fields {
  const [, kind = '', filename, url] = ATTACHMENT.exec(line) ?? []
  return { content_type: CONTENT_TYPES[kind] ?? 'file', filename, url }
}
