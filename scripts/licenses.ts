import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { COMPILED_IN } from './compiled-in.ts'

/** The licence texts of the packages that a bundle's input files came from. */
export function licenseNotices(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []))
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    const files = readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => /^(licen[cs]e|notice|copying|third.party)/i.test(name))
      .flatMap((entry) =>
        entry.isDirectory() ? readdirSync(join(folder, entry.name)).map((file) => join(entry.name, file)) : entry.name,
      )
    return [
      `${name} ${version} (${license})`,
      ...files.map((file) => readFileSync(join(folder, file), 'utf8').trim()),
      ...(COMPILED_IN[name] ? [COMPILED_IN[name]] : []),
    ].join('\n\n')
  })
  return `${notices.sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`
}
