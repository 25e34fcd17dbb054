import { readFile } from 'node:fs/promises'
import { createRequire, isBuiltin } from 'node:module'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { codeOf } from '../../core/failure.ts'
import type { Modules } from './protocol.ts'

/** Node's modules that reach files, programs or unguarded sockets, or that load code which can. */
const REACHING =
  /^(?:node:)?(?:fs|fs\/promises|child_process|cluster|worker_threads|vm|module|repl|inspector|wasi|v8|net|tls|dgram|https?|http2)$|^node:sqlite$|\.node$|^data:/
const NAMED_IMPORT = /\b(?:from|import|(?:import|require|getBuiltinModule)\s*\()\s*(['"`])([^'"`\n$]+)\1/g
/** Ways to load a module whose name cannot be read off the text. */
const COMPUTED_IMPORT =
  /(?<![.\w])(?:import|require)\s*\((?!\s*(['"`])[^'"`$]+\1\s*[,)])|\bgetBuiltinModule\b(?!\(['"])|\bprocess\.(?:binding|dlopen|mainModule)\b/
const NO_CODE = /^\s*(?:\/\/.*|\/\*[\s\S]*?\*\/|import type .*)/gm
const MOST_FILES = 2000

/**
 * What in a tool file, or in anything that it imports, can reach the host past the policy. It reads the text, since
 * an import inside a handler happens only once a caller has been let in. It finds oversights, and is no sandbox.
 */
export async function hostAccessOf(entry: string, modules: Modules): Promise<string | undefined> {
  const urls = new Set([entry, ...Object.keys(modules)])
  for (const url of urls) {
    if (url.endsWith('.json')) continue
    if (urls.size > MOST_FILES) return '很大的 npm 包'
    const text = (modules[url]?.text ?? (await readFile(new URL(url), 'utf8').catch(() => ''))).replace(NO_CODE, '')
    // Packages compute names for their own locales and plug-ins.
    if (!url.includes('/node_modules/') && COMPUTED_IMPORT.test(text)) return '运行时才确定的模块'
    for (const [, , name = ''] of text.matchAll(NAMED_IMPORT)) {
      const found = REACHING.test(name) ? 'unknown' : locate(name, url)
      if (found === 'unknown') return name
      if (found) urls.add(found.href)
    }
  }
  return undefined
}

/** The file that a name leads to, if any. `unknown`: there is one, but `require` cannot say which. */
function locate(name: string, importer: string): URL | 'unknown' | undefined {
  if (name === 'baibao') return undefined
  const path = name.startsWith('file:') && URL.canParse(name) ? fileURLToPath(name) : name
  for (const spelling of [path, `${path.replace(/\.js$/, '')}.ts`]) {
    try {
      const resolved = createRequire(importer).resolve(spelling)
      if (resolved.endsWith('.node')) return 'unknown'
      return isBuiltin(resolved) ? undefined : pathToFileURL(resolved)
    } catch (error) {
      if (codeOf(error) === 'ERR_PACKAGE_PATH_NOT_EXPORTED') return 'unknown'
    }
  }
  return undefined
}
