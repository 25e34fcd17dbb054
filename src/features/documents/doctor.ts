import { Failure } from '../../core/failure.ts'
import { attempt, type Check } from '../../runtime/finding.ts'
import { skills } from '../skills/skills.ts'
import { catalogue } from './catalogue.ts'
import { library } from './library.ts'
import { allShelves, strayFolders } from './shelves.ts'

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
