import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { Failure, toFailure } from '../../core/failure.ts'
import type { Scope } from '../../core/scope.ts'
import { route } from '../../runtime/panel/route.ts'
import { personaFields, readPersona, writePersona } from './editing.ts'
import { personas } from './personas.ts'
import { DEFAULT_PERSONA, personaId as id } from './settings.ts'

const personaFolder = (root: Scope, personaId: string) => join(root.use(personas).folder, personaId)

export const personaRoutes = {
  'GET /personas': route({}, (_input, { root }) => {
    const store = root.use(personas)
    return store.available.map((id) => {
      const listed = { id, name: id, isInUse: store.inUse.includes(id), problem: undefined as string | undefined }
      try {
        return { ...listed, name: store.read(id).name }
      } catch (error) {
        return { ...listed, problem: toFailure(error).explanation }
      }
    })
  }),

  'GET /personas/fields': route({ id }, (input, { root }) => readPersona(personaFolder(root, input.id))),

  'POST /personas': route({ id, name: z.string() }, ({ id, name }, { root }) => {
    const folder = personaFolder(root, id)
    if (id === DEFAULT_PERSONA || existsSync(folder)) throw new Failure('param', `已经有叫 ${id} 的角色了`)
    writePersona(folder, { name }, readPersona(folder).revision)
  }),

  'PUT /personas/fields': route({ id, revision: z.string(), changes: personaFields.partial() }, (input, { root }) => {
    writePersona(personaFolder(root, input.id), input.changes, input.revision)
    return readPersona(personaFolder(root, input.id))
  }),

  'DELETE /personas': route({ id }, ({ id }, { root }) => {
    if (id !== DEFAULT_PERSONA && root.use(personas).inUse.includes(id)) {
      throw new Failure('param', `角色 ${id} 还在使用`, { hint: '先给用它的群换一个角色' })
    }
    rmSync(personaFolder(root, id), { recursive: true, force: true })
  }),
}
