import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { codeOf, Failure } from '../../core/failure.ts'
import { safeFileName } from '../../files/confine.ts'
import { found } from './route.ts'

/** A row in the panel's list of a folder's files. */
export interface ListedFile {
  name: string
  label: string
  problem?: string
  size: number
}

export const fileName = z.string().min(1).max(500)

/** Only a listed name is accepted, so no name can lead out of the folder. */
export function pathOfListed(folder: string, listed: ListedFile[], name: string): string {
  const file = listed.find((each) => each.name === name)
  return join(folder, found(file, `${name} `).name)
}

/** Never overwrites. `extension` replaces the one that the name came with. */
export async function saveUpload(folder: string, name: string, bytes: Uint8Array, extension?: string): Promise<void> {
  // With a leading dot the file would be hidden from the list, and so could not be deleted there.
  const safe = safeFileName(name).replace(/^\.+/, '_')
  const saved = extension ? `${safe.replace(/\.\w+$/, '')}.${extension}` : safe
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await writeFile(join(folder, saved), bytes, { flag: 'wx', mode: 0o600 }).catch((error) => {
    throw codeOf(error) === 'EEXIST'
      ? new Failure('param', `已经有 ${saved} 了`, { hint: '先删掉它，或换个名字' })
      : error
  })
}
