import { isUtf8 } from 'node:buffer'
import { parse } from 'content-disposition'

function unescaped(name: string): string {
  try {
    return decodeURIComponent(name)
  } catch {
    return name
  }
}

export const lastNameIn = ({ pathname }: URL): string => unescaped(pathname.slice(pathname.lastIndexOf('/') + 1))

/** The name in a `Content-Disposition` header. Many servers write a Chinese one escaped, or as bare UTF-8. */
export function suggestedName(header: string | undefined): string | undefined {
  const name = header && parse(header).parameters.filename?.split(/[\\/]/).at(-1)
  if (!name) return undefined
  const bytes = Buffer.from(name, 'latin1')
  return unescaped(bytes.toString('latin1') === name && isUtf8(bytes) ? bytes.toString() : name)
}
