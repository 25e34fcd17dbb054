import { useState } from 'react'
import {
  type Edit,
  editsBetween,
  isSame,
  type Path,
  type Snapshot,
  saveEdits,
  useConfig,
  valueAt,
} from '../api/config.ts'
import { useTask } from '../api/hooks.ts'
import { useUnsaved } from './unsaved.ts'

const NOTHING: Snapshot = { revision: '', values: {} }

/** Unsaved changes to one part of the config. `initial` makes it a new entry. */
export function useDraft(path: Path, initial?: unknown) {
  const current = useConfig().data ?? NOTHING
  const [draft, setDraft] = useState<{ base: Snapshot; value: unknown } | undefined>(
    initial === undefined ? undefined : { base: current, value: initial },
  )
  const base = draft?.base ?? current
  const value = draft ? draft.value : valueAt(current.values, path)
  // The first entry of a list brings the list with it.
  const edits: Edit[] =
    path.at(-1) === 0 && valueAt(base.values, path) === undefined
      ? [{ path: path.slice(0, -1), value: [value] }]
      : editsBetween(valueAt(base.values, path), value, path)

  useUnsaved(draft !== undefined && !isSame(value, initial ?? valueAt(base.values, path)) && edits.length > 0)

  const saving = useTask(
    async (more: Edit[]) => {
      const saved = await saveEdits([...edits, ...more], base, '已保存')
      // What was typed during the save is a new draft.
      setDraft((now) => (!now || isSame(now.value, value) ? undefined : { base: saved, value: now.value }))
    },
    { quiet: true },
  )

  return {
    path,
    value,
    edits,
    change(next: unknown) {
      setDraft({ base, value: next })
      saving.reset()
    },
    discard() {
      setDraft(undefined)
      saving.reset()
    },
    /** Resolves to whether it was saved. */
    save: (more: Edit[] = []) =>
      saving.mutateAsync(more).then(
        () => true,
        () => false,
      ),
    isSaving: saving.isPending,
    problem: saving.error?.message,
    forgetProblem: saving.reset,
  }
}

export type Draft = ReturnType<typeof useDraft>
