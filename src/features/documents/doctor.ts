import { type Check, countFiles } from '../../runtime/finding.ts'
import { catalogue } from './catalogue.ts'
import { library } from './library.ts'
import { allShelves, strayFolders } from './shelves.ts'

export const checkDocuments: Check = async ({ root }) => {
  const { data } = root.use(catalogue)
  const documents = await root.use(library).documents(allShelves(data))
  const problems = [...documents.flatMap(({ indexed }) => indexed?.problem ?? []), ...strayFolders(data)]
  return countFiles('资料', documents.length, problems)
}
