import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { stringify } from 'yaml'
import * as z from 'zod'
import { found, route } from '../../runtime/panel/route.ts'
import { fileName } from '../../runtime/panel/uploads.ts'
import { findSkill } from './access.ts'
import { skillFiles, skillFileText } from './files.ts'
import { installSkill } from './install.ts'
import { pinnedSkills } from './pins.ts'
import { skills } from './skills.ts'

const text = z.string().trim().min(1)

export const skillRoutes = {
  'GET /skills': route({}, async (_input, { root, account }) => {
    const { skills: usable, broken } = await root.use(skills).list()
    const pinned = account.use(pinnedSkills).ids()
    return {
      skills: usable.map(({ id, name, description }) => ({ id, name, description, isPinned: pinned.includes(id) })),
      broken: broken.map(({ id, failure }) => ({ id, problem: failure.explanation })),
    }
  }),

  'GET /skills/details': route({ name: text }, async ({ name }, { root }) => {
    const skill = await findSkill(root, undefined, name)
    return { ...skill, files: await skillFiles(root, skill) }
  }),

  'GET /skills/file': route({ name: text, path: text }, async ({ name, path }, { root }) =>
    skillFileText(root, await findSkill(root, undefined, name), path),
  ),

  'POST /skills': route(
    { name: text.max(64), description: text.max(1024), instructions: text, triggers: z.array(text).optional() },
    ({ instructions, ...header }, { root }) =>
      installSkill(root, 'SKILL.md', Buffer.from(`---\n${stringify(header)}---\n\n${instructions}\n`)),
  ),

  'POST /skills/upload': route({ name: fileName, base64: z.string() }, ({ name, base64 }, { root }) =>
    installSkill(root, name, Buffer.from(base64, 'base64')),
  ),

  /** Only a listed id is accepted, so none can lead out of the folder. */
  'DELETE /skills': route({ id: fileName }, async (input, { root, account }) => {
    const store = root.use(skills)
    const { skills: usable, broken } = await store.list()
    const { id } = found(
      [...usable, ...broken].find((skill) => skill.id === input.id),
      `技能 ${input.id} `,
    )
    await rm(join(store.folder, id), { recursive: true })
    account.use(pinnedSkills).remove(id)
    await store.list()
  }),
}
