import { readFile } from 'node:fs/promises'
import { relative, resolve, sep } from 'node:path'
import { build, type Plugin } from 'esbuild'

/**
 * esbuild makes a chunk for each set of files that the same entry points share, which cuts common code into scores of
 * them, and Node takes longer to find and open those than to run them. Here a file that imports any part of a layer
 * imports all of it, and every file imports the first, so that each comes out as one chunk. A layer is some files with
 * what they import, less the layers before it.
 */
export async function keptTogether(program: string, layers: string[][]): Promise<Plugin> {
  const options = { bundle: true, write: false, metafile: true, packages: 'external', format: 'esm' } as const
  const { inputs } = (await build({ ...options, entryPoints: [program], outdir: 'dist', platform: 'node' })).metafile
  const importsOf = (file: string) =>
    (inputs[file]?.imports ?? []).flatMap(({ path, kind }) => (kind === 'import-statement' && inputs[path] ? path : []))

  const rootsOf = new Map<string, string[]>()
  for (const roots of [[], ...layers]) {
    // What the program itself imports comes first, and stays apart: `--help` needs no more.
    const files = new Set([program, ...roots])
    for (const file of files) {
      if (!rootsOf.has(file)) rootsOf.set(file, roots)
      for (const imported of importsOf(file)) files.add(imported)
    }
  }

  return {
    name: 'kept together',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const file = relative('.', path).replaceAll(sep, '/')
        // A layer's own files are left alone, or its imports would run in a circle.
        if (rootsOf.has(file)) return undefined
        const roots = new Set([...(layers[0] ?? []), ...importsOf(file).flatMap((each) => rootsOf.get(each) ?? [])])
        const added = [...roots].map((root) => `\nimport ${JSON.stringify(resolve(root))}`)
        return { contents: (await readFile(path, 'utf8')) + added.join(''), loader: 'ts' }
      }),
  }
}
