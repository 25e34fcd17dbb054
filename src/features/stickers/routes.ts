import { statSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import type { Scope } from '../../core/scope.ts'
import { asImage, imageResponse } from '../../runtime/panel/images.ts'
import { route } from '../../runtime/panel/route.ts'
import { fileName, type ListedFile, pathOfListed, saveUpload } from '../../runtime/panel/uploads.ts'
import { personas } from '../personas/personas.ts'
import { DEFAULT_PERSONA, personaId } from '../personas/settings.ts'
import { personaStickers } from './persona.ts'

const persona = personaId.default(DEFAULT_PERSONA)
const sticker = { persona, name: fileName }

const folderOf = (root: Scope, id: string) => join(root.use(personas).folder, id, 'stickers')

const list = (folder: string): ListedFile[] =>
  personaStickers(folder).map(({ file, description, path }) => ({
    name: file,
    label: description || file,
    size: statSync(path).size,
  }))

function pathOf(root: Scope, input: { persona: string; name: string }): string {
  const folder = folderOf(root, input.persona)
  return pathOfListed(folder, list(folder), input.name)
}

export const stickerRoutes = {
  'GET /stickers': route({ persona }, (input, { root }) => list(folderOf(root, input.persona))),

  'GET /stickers/image': route(sticker, async (input, { root }) => imageResponse(await readFile(pathOf(root, input)))),

  'POST /stickers': route({ ...sticker, base64: z.string() }, async (input, { root }) => {
    const bytes = Buffer.from(input.base64, 'base64')
    const { extension } = await asImage(bytes)
    await saveUpload(folderOf(root, input.persona), input.name, bytes, extension.replace('apng', 'png'))
  }),

  'DELETE /stickers': route(sticker, (input, { root }) => rm(pathOf(root, input))),
}
