const NEWLINE = 0x0a

/**
 * Turns chunks into whole lines, leaving out blank ones. Past `maxBytes` in one line, it reports that and stops.
 * `split2` rescans an unfinished line at every chunk, which takes seconds for a message of several megabytes.
 */
export function splitLines(maxBytes: number, onLine: (line: string) => void, onOverflow: () => void) {
  let unfinished: Buffer[] = []
  let size = 0
  return (chunk: Buffer): void => {
    if (size > maxBytes) return
    const end = chunk.lastIndexOf(NEWLINE) + 1
    size += end > 0 ? chunk.indexOf(NEWLINE) : chunk.length
    if (size > maxBytes) {
      unfinished = []
      onOverflow()
    } else if (end === 0) {
      unfinished.push(chunk)
    } else {
      const text = Buffer.concat([...unfinished, chunk.subarray(0, end)]).toString()
      unfinished = [chunk.subarray(end)]
      size = chunk.length - end
      for (const line of text.split('\n').map((each) => each.trim())) if (line) onLine(line)
    }
  }
}
