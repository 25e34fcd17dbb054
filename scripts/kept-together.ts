import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { build, type Plugin } from 'esbuild'

/** The source files that load with these, as absolute paths. */
async function loadedWith(entryPoints: string[]): Promise<Set<string>> {
  const options = { bundle: true, write: false, metafile: true, packages: 'external', format: 'esm' } as const
  const { inputs } = (await build({ ...options, entryPoints, outdir: 'dist', platform: 'node' })).metafile
  const files = new Set(entryPoints)
  for (const file of files) {
    for (const { path, kind, external } of inputs[file]?.imports ?? [])
      if (kind === 'import-statement' && !external) files.add(path)
  }
  return new Set([...files].map((file) => resolve(file)))
}

/**
 * esbuild makes a chunk for each set of files that the same entry points share, which cuts common code into scores of
 * them, and Node takes longer to find and open those than to run them. Here all that `program` loads later imports the
 * `common` files, so they come out as one chunk.
 */
export async function keptTogether(program: string, common: string[]): Promise<Plugin> {
  const early = await loadedWith([program, ...common])
  const imports = common.map((file) => `\nimport ${JSON.stringify(resolve(file))}`).join('')
  return {
    name: 'kept together',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) =>
        early.has(path) ? undefined : { contents: (await readFile(path, 'utf8')) + imports, loader: 'ts' },
      ),
  }
}
