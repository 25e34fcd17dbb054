import type { Element } from './tree.ts'

const LONGEST_ADDRESS = 300
const ATTACHMENT = /\.(?:pdf|docx?|xlsx?|pptx?|wps|ofd|zip|rar|7z|txt|csv)\b/i

/** A portal spreads its own pages over many subdomains. */
export function siteOf({ hostname }: URL): string {
  return /[^.]+\.(?:(?:com|net|org|gov|edu|co|ac)\.\w\w|[^.]+)$/.exec(hostname)?.[0] ?? hostname
}

function targetOf(link: Element, base: URL | undefined): URL | undefined {
  const { href = '#' } = link.attributes
  const target = href.startsWith('#') ? null : URL.parse(href, base?.href)
  return target?.protocol.startsWith('http') ? target : undefined
}

/** Whether a link is to a file or to another site, rather than one of those with which a site points at itself. */
export function leadsAway(link: Element, base: URL | undefined): boolean {
  const target = targetOf(link, base)
  if (!target) return false
  return !base || siteOf(target) !== siteOf(base) || ATTACHMENT.test(`${target.pathname} ${link.text}`)
}

/** Addresses cost many tokens, so a link within a sentence keeps its own only if it leads away. */
export function addressWorthKeeping(link: Element, base: URL | undefined): string | undefined {
  const href = link.links > 0 || leadsAway(link, base) ? targetOf(link, base)?.href : undefined
  return href && href.length <= LONGEST_ADDRESS ? href.replaceAll('(', '%28').replaceAll(')', '%29') : undefined
}
