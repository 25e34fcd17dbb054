import { route } from '../../runtime/panel/route.ts'
import { pinnedSkills } from './pins.ts'
import { skills } from './skills.ts'

export const skillRoutes = {
  'GET /skills': route({}, async (_input, { root, account }) => {
    const { skills: usable, broken } = await root.use(skills).list()
    const pinned = account.use(pinnedSkills).ids()
    return {
      skills: usable.map(({ id, name, description }) => ({ name, description, isPinned: pinned.includes(id) })),
      problems: broken.map(({ failure }) => failure.explanation),
    }
  }),
}
