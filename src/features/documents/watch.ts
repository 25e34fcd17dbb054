import { existsSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { watchFolder } from '../../core/watch.ts'
import { catalogue } from './catalogue.ts'
import { allShelves, filesOn, type ShelvedFile, sharedShelf } from './shelves.ts'

/** Keeps the catalogue and the index up to date in the background. The index loads only if there are documents. */
export async function watchDocuments(root: Scope): Promise<void> {
  const { data, indexFile } = root.use(catalogue)
  let isClosed = false
  let surveying = Promise.resolve()
  const survey = async () => {
    const seen = new Map<string, ShelvedFile[]>()
    for (const shelf of allShelves(data)) seen.set(shelf.key, await filesOn(shelf))
    root.use(catalogue).remember(seen)
    if (![...seen.values()].some(({ length }) => length > 0) && !existsSync(indexFile)) return
    const { library } = await import('./library.ts')
    if (!isClosed) root.use(library).mirror(seen)
  }
  const onChange = () => {
    surveying = surveying.then(survey).catch((error: unknown) => root.use(logger).error('没能更新资料索引', error))
  }
  const packs = join(data, 'personas')
  const ignored = (path: string) => (relative(packs, path).split(sep)[1] ?? 'knowledge') !== 'knowledge'
  await watchFolder(root, sharedShelf(data).folder, onChange)
  await watchFolder(root, packs, onChange, { ignored })
  root.onClose(() => {
    isClosed = true
  })
  onChange()
}
