import { Failure } from '../../core/failure.ts'
import { catalogue } from '../../features/documents/catalogue.ts'
import { library } from '../../features/documents/library.ts'
import { allShelves, strayFolders } from '../../features/documents/shelves.ts'
import { skills } from '../../features/skills/skills.ts'
import { attempt, type Check } from './finding.ts'

/** Skills and documents, where the home has any. */
export const checkWritings: Check = async ({ root }) => {
  const report = (subject: string, count: number, problems: string[]) => {
    const verdict = () => {
      if (problems.length > 0) throw new Failure('config', problems.join('\n'))
      return `共 ${count} 份`
    }
    return count + problems.length > 0 ? [attempt(subject, verdict)] : []
  }
  const { data } = root.use(catalogue)
  const { skills: usable, broken } = await root.use(skills).list()
  const documents = await root.use(library).documents(allShelves(data))
  return Promise.all([
    ...report(
      '技能',
      usable.length,
      broken.map(({ failure }) => failure.explanation),
    ),
    ...report('资料', documents.length, [
      ...documents.flatMap(({ indexed }) => indexed?.problem ?? []),
      ...strayFolders(data),
    ]),
  ])
}
