import { type Check, countFiles } from '../../runtime/finding.ts'
import { skills } from './skills.ts'

export const checkSkills: Check = async ({ root }) => {
  const { skills: usable, broken } = await root.use(skills).list()
  const problems = broken.map(({ failure }) => failure.explanation)
  return countFiles('技能', usable.length, problems)
}
