import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type BuildOptions, build, type Plugin } from 'esbuild'
import manifest from '../package.json' with { type: 'json' }
import { keptTogether } from './kept-together.ts'

const PROGRAM = 'src/cli/program.ts'
/** An account and its pipeline, which nearly every command and tool needs. */
const RUNTIME = [
  'src/host/bare.ts',
  'src/host/owner.ts',
  'src/host/catalog/built.ts',
  'src/qq/onebot/protocol.ts',
  'src/core/size.ts',
]
/** Every feature's settings, and the database. Nothing that `--tools onebot` runs should import any of it. */
const HOME = ['src/host/home.ts']

const PLAIN = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.20',
  outdir: 'dist',
  logLevel: 'warning',
} as const

/** Names are kept, so that a stack trace still says where it was. */
const COMPACT = { minifyWhitespace: true, minifySyntax: true, lineLimit: 200, legalComments: 'none' } as const

const WITH_LIBRARIES = {
  ...PLAIN,
  ...COMPACT,
  splitting: true,
  metafile: true,
  // `dependencies` are the packages that cannot be bundled. zod is there only for the library's users.
  external: [...Object.keys(manifest.dependencies).filter((name) => name !== 'zod'), 'bufferutil', 'utf-8-validate'],
  // Bundled CommonJS libraries still `require` Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
} satisfies BuildOptions

/** The executable must stay small enough for an old Node to parse, and so to say that it is too old. */
const programApart: Plugin = {
  name: 'program apart',
  setup: (bundler) => bundler.onResolve({ filter: /program\.ts$/ }, () => ({ path: './program.js', external: true })),
}

/**
 * On Node the MCP server loads Ajv, to check answers to questions that baibao never asks, and every command would parse
 * it. The server's own build for browsers has a lighter checker.
 */
const withoutAjv: Plugin = {
  name: 'without Ajv',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, 'shimsBrowser.mjs'),
    })),
}

/** Writes the executable, the program, its workers and the library entry. Returns every bundled input file. */
export async function bundle(): Promise<string[]> {
  const workers = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.worker.ts'))
    .map((path) => ({ in: join('src', path), out: basename(path, '.ts') }))
  const [program, worker] = await Promise.all([
    build({
      ...WITH_LIBRARIES,
      entryPoints: [PROGRAM],
      plugins: [withoutAjv, await keptTogether(PROGRAM, [RUNTIME, HOME])],
    }),
    // Apart, so that what workers share with the program does not split its chunks further.
    build({ ...WITH_LIBRARIES, entryPoints: workers }),
    build({ ...PLAIN, entryPoints: { baibao: 'src/cli/main.ts' }, plugins: [programApart], target: 'node14' }),
    // With zod inside: every tool process that imports it would otherwise read zod's hundred files.
    build({ ...PLAIN, ...COMPACT, entryPoints: ['src/index.ts'] }),
  ])
  return [program, worker].flatMap(({ metafile }) => Object.keys(metafile.inputs))
}
