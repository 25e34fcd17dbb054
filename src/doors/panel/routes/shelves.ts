import { statSync } from 'node:fs'
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { codeOf, Failure } from '../../../core/failure.ts'
import { folders } from '../../../core/home.ts'
import type { Scope } from '../../../core/scope.ts'
import { qqNumber } from '../../../core/settings.ts'
import { library } from '../../../features/documents/library.ts'
import { groupShelf, personaShelf, sharedShelf } from '../../../features/documents/shelves.ts'
import { personaFolder } from '../../../features/personas/routes.ts'
import { DEFAULT_PERSONA, personaId } from '../../../features/personas/settings.ts'
import { personaStickers } from '../../../features/stickers/persona.ts'
import { safeFileName } from '../../../files/confine.ts'
import { asImage, imageResponse } from '../../../runtime/panel/images.ts'
import { found } from '../../../runtime/panel/route.ts'
import { route } from '../route.ts'

/** Documents with neither a persona nor a group are those of every chat. */
const shelf = z.object({
  kind: z.enum(['stickers', 'knowledge']),
  persona: personaId.optional(),
  group: qqNumber.optional(),
})
const name = z.string().min(1).max(500)

type Where = z.output<typeof shelf>

interface Item {
  name: string
  /** A sticker's description, or how a document's indexing went. */
  label: string
  problem?: string
  size: number
}

function documentShelf(root: Scope, { persona, group }: Where) {
  const { data } = root.use(folders)
  if (persona) return personaShelf(data, persona)
  return group ? groupShelf(data, group) : sharedShelf(data)
}

function folderOf(root: Scope, where: Where): string {
  if (where.kind === 'knowledge') return documentShelf(root, where).folder
  return join(personaFolder(root, where.persona ?? DEFAULT_PERSONA), 'stickers')
}

async function contentsOf(root: Scope, where: Where): Promise<Item[]> {
  if (where.kind === 'stickers') {
    const stickers = personaStickers(folderOf(root, where))
    return stickers.map(({ file, description, path }) => ({
      name: file,
      label: description || file,
      size: statSync(path).size,
    }))
  }
  const documents = await root.use(library).documents([documentShelf(root, where)], async () => {})
  return documents.map(({ path, size, indexed }) => ({
    name: path,
    label: indexed ? `${indexed.chars} 字` : '正在建索引',
    problem: indexed?.problem ?? undefined,
    size,
  }))
}

/** Looked up among what is there, so that no name leads anywhere else. */
async function pathOf(root: Scope, { name, ...where }: Where & { name: string }): Promise<string> {
  const item = (await contentsOf(root, where)).find((each) => each.name === name)
  return join(folderOf(root, where), found(item, `${name} `).name)
}

/** Folders of stickers and of documents. */
export const shelfRoutes = {
  'GET /shelf': route(shelf.shape, (where, { root }) => contentsOf(root, where)),

  'GET /shelf/image': route({ ...shelf.shape, name }, async (file, { root }) =>
    imageResponse(await readFile(await pathOf(root, file))),
  ),

  'POST /shelf': route({ ...shelf.shape, name, base64: z.string() }, async ({ name, base64, ...where }, { root }) => {
    const bytes = Buffer.from(base64, 'base64')
    // With a leading dot it would be hidden, and could never be deleted from here.
    let saved = safeFileName(name).replace(/^\.+/, '_')
    if (where.kind === 'stickers') {
      saved = `${saved.replace(/\.\w+$/, '')}.${(await asImage(bytes)).extension.replace('apng', 'png')}`
    }
    await mkdir(folderOf(root, where), { recursive: true, mode: 0o700 })
    await writeFile(join(folderOf(root, where), saved), bytes, { flag: 'wx', mode: 0o600 }).catch((error) => {
      throw codeOf(error) === 'EEXIST'
        ? new Failure('param', `已经有 ${saved} 了`, { hint: '先删掉它，或换个名字' })
        : error
    })
  }),

  'DELETE /shelf': route({ ...shelf.shape, name }, async (file, { root }) => rm(await pathOf(root, file))),
}
