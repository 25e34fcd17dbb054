import { markdownToPlainText } from '../plain-text.ts'
import type { Piece } from './parcel.ts'

/** The start of anything that QQ would act on: a mention, a command link, a face or a picture. */
const TAG = /<(?=[\s/\p{Cf}]*(?:qqbot|@|#\w|faceType|emoji:|img\b))/giu
/** What would make plain text read otherwise as Markdown. */
const MARK = /[\\*`]|~(?=~)|(?<![\p{L}\p{N}])_|(?<=\])\(|(?<=^ *)[#>]/gmu

/** QQ documents no escape, so the bracket becomes its full-width twin. */
const defuse = (text: string) => text.replace(TAG, '＜')

/** QQ would fetch a picture's address, which can carry data out, and an `mqqapi` link runs a command when tapped. */
function withoutActiveLinks(markdown: string): string {
  const lastTarget = Math.max(markdown.lastIndexOf(']('), markdown.lastIndexOf(']:'))
  const hasDefinitions = markdown.includes(']:')
  return markdown
    .replace(/!(?=\[)/g, (mark, at: number) => (hasDefinitions || at < lastTarget ? '！' : mark))
    .replace(/(mqq\w*):/gi, '$1：')
}

export interface Spelling {
  isMarkdown: boolean
  /** The tag, or the words, for a mention. */
  mention(who: number | 'all'): string
}

/** A message's content. Only its mentions become tags: whatever its words hold stays text. */
export function spell(pieces: Piece[], { isMarkdown, mention }: Spelling): string {
  const clean = (words: string) => defuse(isMarkdown ? withoutActiveLinks(words) : words)
  let content = ''
  // Neighbouring pieces are cleaned as one, or a tag could be put together from two.
  let words = ''
  for (const piece of pieces) {
    if ('markdown' in piece) words += isMarkdown ? piece.markdown : markdownToPlainText(piece.markdown)
    else if ('text' in piece) words += isMarkdown ? piece.text.replace(MARK, '\\$&') : piece.text
    else {
      const spelt = mention(piece.mention)
      if (spelt.startsWith('@')) words += spelt
      else [content, words] = [content + clean(words) + spelt, '']
    }
  }
  return content + clean(words)
}
