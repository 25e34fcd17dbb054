import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { refuseMaskedEdit } from '../../core/secrets.ts'
import { holdsSecret, revisionOf } from '../../runtime/panel/revision.ts'
import { Conflict, route } from '../../runtime/panel/route.ts'
import { customTools } from './custom-tools.ts'
import { NEW_TOOL_NAME } from './folder.ts'
import { starterSource } from './templates.ts'

const file = z.string().max(200)
const name = z.string().trim().regex(NEW_TOOL_NAME, '应以英文字母开头，只含字母、数字、_ 和 -')

export const customToolRoutes = {
  'GET /custom-tools': route({}, (_input, { root }) => root.use(customTools).list()),

  'GET /custom-tools/source': route({ file }, (input, { root }) => {
    const source = root.use(customTools).read(input.file)
    return { source, revision: revisionOf(source), isEditable: !holdsSecret(source) }
  }),

  /** A starter is saved only once it is edited, since it is live from then on. */
  'GET /custom-tools/starter': route({ name, language: z.enum(['js', 'ts']) }, ({ name, language }, { root }) => {
    const starter = { file: `${name}.${language}`, source: starterSource(name, language) }
    if (root.use(customTools).has(starter.file)) throw new Failure('param', `已经有 ${starter.file} 了`)
    return starter
  }),

  /** Without a revision, the file must be new. */
  'PUT /custom-tools/source': route(
    { file, source: z.string().max(1_000_000), revision: z.string().optional() },
    async (input, { root }) => {
      const tools = root.use(customTools)
      const current = tools.has(input.file) ? tools.read(input.file) : undefined
      if (input.revision !== (current === undefined ? undefined : revisionOf(current)))
        throw new Conflict(`${input.file} `)
      refuseMaskedEdit(`${input.file} `, current ?? '', input.source, '直接编辑这个文件')
      await tools.write(input.file, input.source)
      return { revision: revisionOf(tools.read(input.file)) }
    },
  ),

  'DELETE /custom-tools': route({ file }, (input, { root }) => root.use(customTools).remove(input.file)),
}
