/** Where a reader would pause, best first. Each matches the end of a piece. */
const BREAKS = [/\n\n+/g, /\n/g, /[。！？；…]+[”’」』）]*|[.!?;]+(?= )/g, /[，、：]|[,:]? /g]

/** Cuts text into pieces of at most `longest` characters, at paragraphs if it can, else at lines, sentences or clauses. */
export function splitNaturally(text: string, longest: number): string[] {
  const pieces: string[] = []
  let rest = text
  while (rest.length > longest) {
    const cut = bestCut(rest, longest)
    pieces.push(rest.slice(0, cut))
    rest = rest.slice(cut)
  }
  // Indentation at the start of a line may be code, so only a lone space goes.
  return [...pieces, rest].map((piece) => piece.replace(/^\n+|^ (?! )/, '').trimEnd()).filter(Boolean)
}

function bestCut(text: string, longest: number): number {
  const window = text.slice(0, longest)
  for (const pause of BREAKS) {
    const last = [...window.matchAll(pause)].at(-1)
    const cut = last ? last.index + last[0].length : 0
    if (cut > longest / 3) return cut
  }
  const url = /https?:\/\/[!-~]*$/.exec(window)
  if (url?.index) return url.index
  return new Intl.Segmenter().segment(text.slice(0, longest + 32)).containing(longest)?.index || longest
}
