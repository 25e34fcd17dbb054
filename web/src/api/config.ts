import { useQuery } from '@tanstack/react-query'
import type { ConfigEdit } from '../../../src/core/config-file.ts'
import { isRecord, type JsonSchema, objectSchemaFor, schemaOfKey } from '../../../src/core/json-schema.ts'
import type { StoredSecret } from '../../../src/doors/panel/config-edits.ts'
import { api, type Output } from './client.ts'
import { announce, complain, queryClient, useApi, useTask } from './hooks.ts'

export type Edit = ConfigEdit
export type Path = Edit['path']
export type Snapshot = Pick<Output<'GET /config'>, 'revision' | 'values'>

export const isStoredSecret = (value: unknown): value is StoredSecret => isRecord(value) && value.stored === true

export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)

export function valueAt(values: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], values)
}

export function recordAt(values: unknown, path: Path): Record<string, unknown> {
  const value = valueAt(values, path)
  return isRecord(value) ? value : {}
}

export function listAt<Item = Record<string, unknown>>(values: unknown, path: Path): Item[] {
  const value = valueAt(values, path)
  return Array.isArray(value) ? value : []
}

export function schemaAt(schema: JsonSchema, path: Path): JsonSchema {
  const step = (outer: JsonSchema, key: string | number) =>
    (typeof key === 'number' ? outer.items : schemaOfKey(objectSchemaFor(outer, {}) ?? {}, key)) ?? {}
  return path.reduce(step, schema)
}

/** Only what changed, so that comments, references and stored secrets stay as they are. */
export function editsBetween(before: unknown, after: unknown, path: Path): Edit[] {
  if (isSame(before, after)) return []
  if (!isRecord(before) || !isRecord(after)) return [{ path, value: after }]
  return Object.keys({ ...before, ...after }).flatMap((key) => editsBetween(before[key], after[key], [...path, key]))
}

export const useConfig = () => useApi('GET /config', {})

export const useConfigSchema = () =>
  useQuery({ queryKey: ['GET /config/schema'], queryFn: () => api('GET /config/schema', {}), staleTime: Infinity })

const KEY = ['GET /config', {}]

let lastSave: Promise<unknown> = Promise.resolve()

/** One at a time, since each needs the revision that the last one made. `done` is said only if all of it took effect. */
export async function saveEdits(edits: Edit[], base: Snapshot | undefined, done?: string): Promise<Snapshot> {
  const saving = lastSave.then(() => send(edits, base))
  lastSave = saving.catch(() => {})
  const saved = await saving
  if (saved.warning) complain(`已保存，但没能生效：${saved.warning}`)
  else if (done) announce(done)
  return saved
}

/** The host refuses edits whose base is not its revision. A newer one will do if it differs only elsewhere. */
async function send(edits: Edit[], base: Snapshot | undefined) {
  const latest = queryClient.getQueryData<Snapshot>(KEY)
  const isUntouched = ({ path }: Edit) => {
    // An entry of a list is known only by its position, so all of it must be the same.
    const entry = path.slice(0, path.findIndex((key) => typeof key === 'number') + 1 || undefined)
    return isSame(valueAt(base?.values, entry), valueAt(latest?.values, entry))
  }
  const revision = (base && !edits.every(isUntouched) ? base : latest)?.revision ?? ''
  const saved = await api('PATCH /config', { revision, edits })
  // A read that began before this save would bring the older revision back.
  await queryClient.cancelQueries({ queryKey: KEY })
  queryClient.setQueryData(KEY, saved)
  return saved
}

/** For controls that save as soon as they change. */
export function useSave(done?: string) {
  const shown = useConfig().data
  // A position in a list means the entry that was shown there.
  const isByPosition = ({ path }: Edit) => path.some((key) => typeof key === 'number')
  return useTask((edits: Edit[]) => saveEdits(edits, edits.some(isByPosition) ? shown : undefined, done))
}

export function randomToken(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) => byte.toString(16).padStart(2, '0')).join('')
}
