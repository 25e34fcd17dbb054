import { runsOf, startsUnspaced } from '../tokens.ts'

/** Words that would mean something else without their ending. */
const UNSTEMMED = new Set(['news', 'settings', 'saying', 'speakers', 'saved', 'joined', 'mentioned', 'docs', 'moments'])

function stem(word: string): string {
  if (word.length < 4 || UNSTEMMED.has(word)) return word
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^su])s$/, '')
    .replace(/(?<=[aeiouy].*)(?<=...)(?:ing|ed)$/, '')
    .replace(/(?<=...)e$/, '')
    .replace(/(?<=..)([bgmnpt])\1$/, '$1')
}

/** Lower-case text as Chinese characters and the stems of other words. */
export function unitsOf(text: string): string[] {
  return runsOf(text).flatMap((run) => (run.isUnspaced ? [...run.text] : stem(run.text)))
}

/** Units as one string: `禁言`, `shut up`. */
export function spell(start: string, unit: string): string {
  return start && !startsUnspaced(unit) ? `${start} ${unit}` : start + unit
}
