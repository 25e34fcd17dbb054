/** What each file imports. Paths are relative to `src` and use `/`. */
export type Imports = Map<string, string[]>

const layerFolder = (path: string) => path.split('/')[0] ?? ''
const subfolder = (path: string) => path.split('/', 2).join('/')

/** Who may look into a back end, which is any folder of `qq` that has a `protocol.ts`. */
const KNOW_BACK_ENDS = /^qq\/(protocols\.ts|simulator\/)/
/** Raw actions, the imitations of OneBot programs and `--tools onebot` are OneBot's own. */
const KNOW_ONEBOT = /^(features\/raw-onebot\/|extensions\/imitations\/|cli\/commands\/mcp\.ts)/
/** Getting a bot by QR code is the official API's own. */
const KNOW_OFFICIAL = /^features\/binding\//

const mayKnow = (file: string, backEnd: string) =>
  KNOW_BACK_ENDS.test(file) ||
  (backEnd === 'qq/official' && KNOW_OFFICIAL.test(file)) ||
  (backEnd === 'qq/onebot' && KNOW_ONEBOT.test(file))

/** Every import that breaks the architecture, in words. `layers` lists the top-level folders, highest first. */
export function violationsOf(imports: Imports, layers: string[][]): string[] {
  const layerOf = (path: string) => layers.findIndex((row) => row.includes(layerFolder(path)))
  const problems = [...imports.keys()].filter((file) => layerOf(file) < 0).map((file) => `${file} belongs to no layer`)
  const betweenFeatures: Imports = new Map()

  for (const [file, targets] of imports) {
    for (const target of targets.filter((path) => subfolder(path) !== subfolder(file))) {
      const folder = layerFolder(file)
      const isBackEnd = layerFolder(target) === 'qq' && imports.has(`${subfolder(target)}/protocol.ts`)
      if (isBackEnd && !mayKnow(file, subfolder(target)))
        problems.push(`${file} imports ${target}, which is in a back end`)
      if (layerFolder(target) !== folder) {
        if (layerOf(target) <= layerOf(file)) problems.push(`${file} imports ${target}, which is not below it`)
      } else if (folder === 'doors') {
        problems.push(`${file} imports ${target}, which is in another door`)
      } else if (folder === 'features') {
        betweenFeatures.set(subfolder(file), [...(betweenFeatures.get(subfolder(file)) ?? []), subfolder(target)])
      }
    }
  }
  return [...problems, ...circlesIn(imports), ...circlesIn(betweenFeatures)]
}

function circlesIn(imports: Imports): string[] {
  const circles = new Set<string>()
  const cleared = new Set<string>()
  function visit(node: string, path: string[]): void {
    if (path.includes(node)) circles.add(`circle: ${[...path.slice(path.indexOf(node)), node].join(' → ')}`)
    else if (!cleared.has(node)) {
      for (const next of imports.get(node) ?? []) visit(next, [...path, node])
      cleared.add(node)
    }
  }
  for (const node of imports.keys()) visit(node, [])
  return [...circles]
}
