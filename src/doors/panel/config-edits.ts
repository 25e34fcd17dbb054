import * as z from 'zod'
import type { Config } from '../../core/config.ts'
import { type ConfigEdit, type ConfigFile, configFile } from '../../core/config-file.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import { isRecord } from '../../core/json-schema.ts'
import { withShortIds } from '../../core/open-id.ts'
import type { Scope } from '../../core/scope.ts'
import { maskUrlPasswords, refuseMaskedEdit } from '../../core/secrets.ts'
import { Conflict } from '../../runtime/panel/route.ts'
import { panelSettings } from './settings.ts'

type Path = ConfigEdit['path']

/** Stands for a secret. The schema refuses it, so it can never be saved in the secret's place. */
export interface StoredSecret {
  stored: true
  /** `${NAME}`, when that is the whole value. */
  reference?: string
}

/** Settings that decide where the secrets beside them are sent. */
const DESTINATIONS = /^(protocol|type|command|args|url|\w+_url|base_urls)$/

export const configEdits = z
  .array(z.object({ path: z.array(z.union([z.string(), z.int().min(0)])).min(1), value: z.unknown().optional() }))
  .max(500)
  .transform((edits): ConfigEdit[] => edits.map(({ path, value }) => ({ path, value })))

/** The file as it was written, with its references and without its secrets. */
export function publicValues(file: ConfigFile): Record<string, unknown> {
  const hide = (secret: string): StoredSecret => ({ stored: true, reference: /^\$\{\w+\}$/.exec(secret)?.[0] })
  const hidden = JSON.stringify(file.schema.mapSecrets(file.unexpanded, hide))
  const values: Record<string, unknown> = JSON.parse(maskUrlPasswords(hidden))
  if (!isRecord(values.groups)) return values
  // Everywhere else in the panel a group goes by its short id, and edits find its OpenID again.
  const groups = Object.entries(values.groups).map(([id, entry]) => [withShortIds(id), entry])
  return { ...values, groups: Object.fromEntries(groups) }
}

/** The configuration that the edits would give. Throws if they may not be made. */
export function previewEdits(root: Scope, edits: ConfigEdit[]): Config {
  const file = root.use(configFile)
  let config: Config
  try {
    config = file.preview(edits)
  } catch (error) {
    if (error instanceof Failure) throw error
    throw new Failure('param', `修改的位置不对：${messageOf(error)}`)
  }
  if (edits.some(({ path }) => path[0] === 'panel') && !config.read(panelSettings).panel.token) {
    throw new Failure('param', '面板的令牌不能清空，否则谁都登录不了', { hint: '要换令牌，直接输入一个新的' })
  }
  for (const edit of edits) {
    refuseMasked(file, edit)
    refuseRedirect(file, config, edit.path, edits)
  }
  return config
}

export function saveEdits(root: Scope, edits: ConfigEdit[], revision?: string): void {
  const file = root.use(configFile)
  file.reload()
  if (revision !== undefined && revision !== file.revision) throw new Conflict('config.yaml ')
  previewEdits(root, edits)
  file.save(edits, file.revision)
}

const valueAt = (values: unknown, path: Path): unknown =>
  path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], values)

const isWithin = (path: Path, outer: Path) => outer.every((key, index) => String(key) === String(path[index]))

/** A secret inside an ordinary value, such as a token in a URL, was shown as stars. They must not replace it. */
function refuseMasked(file: ConfigFile, { path, value }: ConfigEdit): void {
  const old = JSON.stringify(valueAt(file.unexpanded, path) ?? '')
  refuseMaskedEdit(`${path.join('.')} `, old, JSON.stringify(value ?? ''))
}

/** A stored secret goes to a new address only if it is typed again. */
function refuseRedirect(file: ConfigFile, after: Config, path: Path, edits: ConfigEdit[]): void {
  const depth = path.findLastIndex((key) => DESTINATIONS.test(String(key)))
  if (depth < 0 || path[0] === 'panel') return
  const [section = ''] = path
  const marked = file.schema.mapSecrets({ [section]: after.written(String(section)) }, () => Symbol())
  const holder = path.slice(0, depth)
  // Each of `base_urls` has secrets of its own, named after it.
  const prefix = path[depth] === 'base_urls' ? String(path[depth + 1] ?? '') : ''
  const kept = secretPaths(valueAt(marked, holder), holder).find(
    (secret) =>
      String(secret[depth]).startsWith(prefix) &&
      !edits.some((edit) => edit.value !== undefined && isWithin(secret, edit.path)),
  )
  if (!kept) return
  throw new Failure('param', `${path.join('.')} 变了，已保存的 ${kept.join('.')} 不会发给新的地址`, {
    hint: '把它重新输入一遍，或清除它',
  })
}

function secretPaths(value: unknown, path: Path): Path[] {
  if (typeof value === 'symbol') return [path]
  return isRecord(value) ? Object.entries(value).flatMap(([key, item]) => secretPaths(item, [...path, key])) : []
}
