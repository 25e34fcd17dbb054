import { readdirSync, readFileSync } from 'node:fs'
import { marked, type Token } from 'marked'

export interface Block {
  language: string
  /** The word after the language: the file that the block would be saved as. */
  file?: string
  text: string
  /** The HTML comment right above the block. */
  comment?: string
}

/** The anchor that GitHub gives a heading. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-')

function readPage(path: string) {
  const page = { path, links: [] as string[], anchors: [] as string[], blocks: [] as Block[] }
  let previous: Token | undefined
  marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => {
    if (token.type === 'link' || token.type === 'image') page.links.push(token.href)
    if (token.type === 'heading') page.anchors.push(anchorOf(token.text))
    if (token.type === 'code') {
      const [language = '', file] = (token.lang ?? '').split(' ')
      const comment = previous?.type === 'html' ? previous.text : undefined
      page.blocks.push({ language, file, text: token.text, comment })
    }
    if (token.type !== 'space') previous = token
  })
  return page
}

export const pages = [
  'README.md',
  'README.zh-CN.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((path) => `docs/${path.replaceAll('\\', '/')}`),
]
  .filter((path) => path.endsWith('.md'))
  .map(readPage)

/** The files that the manual has one write into the home. */
export const shownFiles = Object.fromEntries(
  pages.flatMap(({ blocks }) => blocks.flatMap(({ file, text }) => (file?.startsWith('data/') ? [[file, text]] : []))),
)

/** The `baibao` commands of a shell block, each with the output shown under it. */
export function commandsOf({ language, text }: Block): { words: string[]; output: string }[] {
  const entries = language === 'console' ? text.split(/^\$ /m) : language === 'sh' ? text.split('\n') : []
  return entries.flatMap((entry) => {
    const [line = '', ...output] = entry.trim().split('\n')
    const command = /^(?:sudo -u baibao |docker compose exec baibao )?(?:baibao |npm (?=start))(.*?)(?: +# .*)?$/.exec(
      line,
    )?.[1]
    if (command === undefined) return []
    const words = Array.from(command.matchAll(/'(.*?)'|\S+/g), ([word, quoted]) => quoted ?? word)
    return { words, output: output.join('\n') }
  })
}

/** The messages of a `chat` block. An indented line continues the one above. */
export const messagesOf = ({ text }: Block) =>
  text.split(/\n(?!\s)/).map((message) => {
    const [name = '', ...rest] = message.split('：')
    return { name, text: rest.join('：').replace(/\n\s+/g, '\n') }
  })

/** Matches text as the manual shows it, where `…` stands for anything. */
export const asShown = (text: string) =>
  new RegExp(`^${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '.*')}$`, 's')
