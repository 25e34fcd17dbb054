import { decodeHTMLStrict } from 'entities'
import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { foldWidthAndCase } from '../../../core/text.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { type Lookup, openService } from './open.ts'

const REQUEST_BYTES = 500

const QUOTA_HINT = '今天的免费额度用完了，请自己翻译'

const match = z.object({ segment: optionalText, translation: optionalText, 'created-by': z.unknown().optional() })
const reply = z.object({
  responseStatus: z.coerce.number(),
  responseDetails: optionalText,
  responseData: z.object({ translatedText: optionalText }),
  matches: z.array(match).catch([]),
})

/** Languages are codes such as `en` or `zh-CN`. An undefined `from` is detected. */
export async function translateText(
  lookup: Lookup,
  text: string,
  from: string | undefined,
  to: string,
): Promise<string> {
  const service = openService(lookup, 'mymemory', { hints: { 429: QUOTA_HINT } })
  const langpair = `${from ?? 'autodetect'}|${to}`
  const parts: string[] = []
  for (const piece of piecesOf(text)) {
    const q = piece.trim()
    if (!q) continue
    const answer = await service.json('/get', reply, { query: { q, langpair } })
    const { responseStatus, responseDetails, responseData } = answer
    // It reports trouble with HTTP 200, and puts the complaint where the translation would be.
    const isAlreadyInTarget = /DISTINCT LANGUAGES/.test(responseDetails)
    if (/INVALID (SOURCE|TARGET) LANGUAGE/.test(responseDetails)) {
      throw new Failure('param', `翻译服务不认识语言代码 ${langpair}`, { hint: '写成 zh、en、ja 这样的代码' })
    }
    if (responseStatus === 429 || responseData.translatedText.startsWith('MYMEMORY WARNING'))
      throw service.failure(responseDetails || responseData.translatedText, QUOTA_HINT)
    const translation = isAlreadyInTarget ? q : responseStatus === 200 && translationOf(q, answer)
    if (!translation) throw service.failure(responseDetails || '没有给出这句话的译文', '请自己翻译')
    const gap = /\n\s*$/.exec(piece)?.[0] ?? (/^(zh|ja)/.test(to) ? '' : ' ')
    parts.push(translation, gap)
  }
  return parts.join('').trim()
}

const lettersOf = (text: string) => foldWidthAndCase(text).replace(/[\p{P}\s]/gu, '')

/** Its first answer is often what someone once stored for a sentence that only resembles this one. */
function translationOf(q: string, { responseData, matches }: z.output<typeof reply>): string {
  if (matches.length === 0) return decodeHTMLStrict(responseData.translatedText)
  const filled = matches.filter(({ translation }) => translation)
  const exact = filled.filter(({ segment }) => lettersOf(segment) === lettersOf(q))
  const best =
    filled.find((entry) => entry['created-by'] === 'MT!') ??
    exact.find(({ translation }) => lettersOf(translation) !== lettersOf(q)) ??
    exact[0]
  return decodeHTMLStrict(best?.translation ?? '')
}

/** Whole sentences where they fit in one request, else whole words. */
function piecesOf(text: string): string[] {
  const fits = (piece: string) => Buffer.byteLength(piece) <= REQUEST_BYTES
  const split = (piece: string, granularity: 'sentence' | 'word') =>
    fits(piece)
      ? [piece]
      : Array.from(new Intl.Segmenter('zh', { granularity }).segment(piece), ({ segment }) => segment)
  const atoms = split(text, 'sentence')
    .flatMap((sentence) => split(sentence, 'word'))
    .flatMap((word) => (fits(word) ? word : [...word]))
  const pieces = ['']
  for (const atom of atoms) {
    if (fits(pieces.at(-1) + atom)) pieces[pieces.length - 1] += atom
    else pieces.push(atom)
  }
  return pieces
}
