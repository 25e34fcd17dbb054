import { Failure } from './failure.ts'

const MASK = '***'
/** Shorter secrets are not masked: they would match ordinary words and numbers. */
const SHORTEST_MASKED = 6
const ALWAYS_DISTINCT = 12

/** What people write where a server wants a key and checks none. Everybody knows these, so they are no secret. */
const PLACEHOLDER =
  /^(sk-)?(ollama|lm-?studio|local-?ai|llama[.-]?cpp|x+|no-key(-required)?|not[-_]?(needed|required|used)|(your[-_])?api[-_]?key([-_]here)?|placeholder|change[-_]?me)$/i
const KEYBOARD_RUNS = '01234567890 09876543210 abcdefghij qwertyuiop'
/** A few letters that can be read aloud, as a random key's hardly ever can. */
const WORD = /^(?!.*[^aeiouy]{5})[A-Za-z][a-z]{5,8}$/
/** What comes before a credential in a URL, a header or a configuration file. */
const LABEL = String.raw`(?<=(?:[Tt]oken|TOKEN|[Kk]ey|KEY|[Ss]ecret|SECRET|[Pp]assword|PASSWORD)\\?["']?[=:] ?\\?["']?|Bearer |://[^\s/:]{0,64}:)`

/** The password in `https://user:password@host`, unless it is a `${NAME}`. */
export const URL_PASSWORD = /(?<=:\/\/[^\s/:"]{0,64}:)(?!\$\{)[^\s/"]+(?=@)/g

/** Masks a password in an address however short it is, since there it cannot be an ordinary word. */
export const maskUrlPasswords = (text: string): string => text.replace(URL_PASSWORD, MASK)

const isPlaceholder = (secret: string) =>
  PLACEHOLDER.test(secret) || KEYBOARD_RUNS.includes(secret) || /^((.{1,3})\2+|\d0+)$/.test(secret)

const inMarkup = (text: string) => text.replaceAll('&', '&amp;')

function patternsOf(secret: string): string[] {
  if (secret.length < SHORTEST_MASKED || isPlaceholder(secret)) return []
  return [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1), inMarkup(secret)].map((spelling) => {
    const literal = spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    // A word means the secret only where a credential is expected.
    if (WORD.test(secret)) return `(?=${literal})${LABEL}${literal}(?![A-Za-z0-9])`
    // A token of digits, such as 918273, must not match inside a longer QQ number.
    return secret.length < ALWAYS_DISTINCT ? `(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])` : literal
  })
}

/** Makes a function that masks just these secrets. */
export function secretMasker(secrets: Iterable<string>): (text: string) => string {
  // Longest first, or a secret that begins another would leave the other's end showing.
  const patterns = [...new Set([...secrets].sort((a, b) => b.length - a.length).flatMap(patternsOf))]
  const anySecret = new RegExp(patterns.join('|'), 'g')
  return (text) => (patterns.length > 0 ? text.replace(anySecret, MASK) : text)
}

// Process-wide on purpose: a secret stays masked for every account, and after it leaves the config.
const registered = new Set<string>()
let maskRegistered = secretMasker(registered)

export function registerSecret(secret: string): void {
  if (!registered.has(secret)) maskRegistered = secretMasker(registered.add(secret))
}

export function maskSecrets(text: string): string {
  return maskRegistered(text)
}

/** Whoever edits a text that holds a secret saw stars in its place, and those must not replace it. */
export function refuseMaskedEdit(what: string, before: string, after: string, hint = '把它重新输入一遍'): void {
  if (!after.includes(MASK) || maskUrlPasswords(maskSecrets(before)) === before) return
  throw new Failure('param', `${what}里的 ${MASK} 是被隐去的密钥，不能这样存回去`, { hint })
}

/** A copy of plain data in which no string holds a secret. Inline files are left alone: masking would only damage them. */
export function maskStrings<T>(value: T): T {
  if (typeof value === 'string') return (value.startsWith('base64://') ? value : maskSecrets(value)) as T
  if (Array.isArray(value)) return value.map(maskStrings) as T
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskStrings(item)])) as T
}

/** JSON in which no string holds a secret. */
export function maskedJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item === 'bigint') return String(item)
    return typeof item === 'string' ? maskSecrets(item) : item
  })
}
