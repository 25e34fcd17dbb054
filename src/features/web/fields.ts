import * as z from 'zod'

/** A link as people pass it on: bare, without its scheme, or inside an app's share text. */
function linkIn(text: string): string {
  if (/^[a-z][a-z+.-]*:(?!\d+(\/|$))/i.test(text) && !/^[a-z]+:\s/i.test(text)) return text
  return /https?:\/\/[^\s<>"，。；！？、）】》」]+/i.exec(text)?.[0] ?? (/\s/.test(text) ? text : `https://${text}`)
}

export const webUrl = z.string().trim().min(1).max(8192).transform(linkIn)
