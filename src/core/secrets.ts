/** Shorter secrets are not masked: they would match ordinary words and numbers. */
const SHORTEST_MASKED = 6
const ALWAYS_DISTINCT = 12

function patternsOf(secret: string): string[] {
  if (secret.length < SHORTEST_MASKED) return []
  return [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)].map((spelling) => {
    const literal = spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    // A token of digits, such as 123456, must not match inside a longer QQ number.
    return secret.length < ALWAYS_DISTINCT ? `(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])` : literal
  })
}

/** Makes a function that masks just these secrets. */
export function secretMasker(secrets: Iterable<string>): (text: string) => string {
  const patterns = [...new Set([...secrets].flatMap(patternsOf))].sort((a, b) => b.length - a.length)
  const anySecret = new RegExp(patterns.join('|'), 'g')
  return (text) => (patterns.length > 0 ? text.replace(anySecret, '***') : text)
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
