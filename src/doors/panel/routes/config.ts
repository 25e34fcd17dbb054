import * as z from 'zod'
import { configuration } from '../../../core/config.ts'
import { configFile } from '../../../core/config-file.ts'
import { toFailure } from '../../../core/failure.ts'
import type { Scope } from '../../../core/scope.ts'
import { configEdits, previewEdits, publicValues, saveEdits } from '../config-edits.ts'
import { requireFreePorts } from '../ports.ts'
import { route } from '../route.ts'

/** When the file on disk is broken, the last good one is shown along with what is wrong. */
function currentConfig(root: Scope) {
  const file = root.use(configFile)
  let problem: string | undefined
  try {
    file.reload()
  } catch (error) {
    problem = toFailure(error).explanation
  }
  return { revision: file.revision, values: publicValues(file), problem }
}

export const configRoutes = {
  'GET /config/schema': route({}, (_input, { root }) => root.use(configFile).schema.json),

  'GET /config': route({}, (_input, { root }) => currentConfig(root)),

  'PATCH /config': route({ revision: z.string(), edits: configEdits }, async ({ revision, edits }, { root, host }) => {
    await requireFreePorts(root.use(configuration), previewEdits(root, edits), host.port)
    saveEdits(root, edits, revision)
    const warning = await host.accounts.settle().then(
      () => undefined,
      (error) => toFailure(error).explanation,
    )
    return { ...currentConfig(root), warning }
  }),
}
