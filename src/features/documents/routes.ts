import { rm } from 'node:fs/promises'
import * as z from 'zod'
import { folders } from '../../core/home.ts'
import type { Scope } from '../../core/scope.ts'
import { qqNumber } from '../../core/settings.ts'
import { route } from '../../runtime/panel/route.ts'
import { fileName, type ListedFile, pathOfListed, saveUpload } from '../../runtime/panel/uploads.ts'
import { personaId } from '../personas/settings.ts'
import { library } from './library.ts'
import { groupShelf, personaShelf, type Shelf, sharedShelf } from './shelves.ts'

/** With neither, the documents that every chat shares. */
const owner = { persona: personaId.optional(), group: qqNumber.optional() }

function shelfOf(root: Scope, { persona, group }: { persona?: string; group?: number }): Shelf {
  const { data } = root.use(folders)
  if (persona) return personaShelf(data, persona)
  return group ? groupShelf(data, group) : sharedShelf(data)
}

async function list(root: Scope, shelf: Shelf): Promise<ListedFile[]> {
  const documents = await root.use(library).documents([shelf], async () => {})
  return documents.map(({ path, size, indexed }) => ({
    name: path,
    label: indexed ? `${indexed.chars} 字` : '正在建索引',
    problem: indexed?.problem ?? undefined,
    size,
  }))
}

export const documentRoutes = {
  'GET /documents': route(owner, (input, { root }) => list(root, shelfOf(root, input))),

  'POST /documents': route({ ...owner, name: fileName, base64: z.string() }, (input, { root }) =>
    saveUpload(shelfOf(root, input).folder, input.name, Buffer.from(input.base64, 'base64')),
  ),

  'DELETE /documents': route({ ...owner, name: fileName }, async (input, { root }) => {
    const shelf = shelfOf(root, input)
    await rm(pathOfListed(shelf.folder, await list(root, shelf), input.name))
  }),
}
