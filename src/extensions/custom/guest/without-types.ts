import { transform } from 'sucrase'

/** TypeScript as JavaScript, with every line where it was. */
export function withoutTypes(text: string, url: string): string {
  try {
    return transform(text, { transforms: ['typescript'], disableESTransforms: true }).code
  } catch (cause) {
    const { message, loc } = cause as Error & { loc?: { line: number } }
    throw Object.assign(new Error(message.replace(/ \(\d+:\d+\)$/, '')), { stack: `${url}:${loc?.line ?? 1}` })
  }
}
