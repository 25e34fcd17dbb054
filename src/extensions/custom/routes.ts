import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { refuseMaskedEdit } from '../../core/secrets.ts'
import { holdsSecret, revisionOf } from '../../runtime/panel/revision.ts'
import { Conflict, route } from '../../runtime/panel/route.ts'
import { registry } from '../../runtime/registry.ts'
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

  /** Without a revision, the file must be new. With `asksFirst`, one that would replace a built-in is not saved. */
  'PUT /custom-tools/source': route(
    { file, source: z.string().max(1_000_000), revision: z.string().optional(), asksFirst: z.boolean().optional() },
    async (input, { root }) => {
      const tools = root.use(customTools)
      const current = tools.has(input.file) ? tools.read(input.file) : undefined
      if (input.revision !== (current === undefined ? undefined : revisionOf(current)))
        throw new Conflict(`${input.file} `)
      refuseMaskedEdit(`${input.file} `, current ?? '', input.source, '直接编辑这个文件')
      const had = tools.list().find((each) => each.file === input.file)?.tools ?? []
      let wouldReplace: string[] = []
      const vet = (names: string[]) => {
        wouldReplace = names.filter(
          (name) => root.use(registry).builtin(name) && !had.some((tool) => tool.name === name),
        )
        if (wouldReplace.length > 0) throw new Failure('param', '它会替换内置工具')
      }
      await tools.write(input.file, input.source, input.asksFirst ? vet : undefined).catch((error) => {
        if (wouldReplace.length === 0) throw error
      })
      return wouldReplace.length > 0 ? { wouldReplace } : { revision: revisionOf(tools.read(input.file)) }
    },
  ),

  'DELETE /custom-tools': route({ file }, (input, { root }) => root.use(customTools).remove(input.file)),
}
