import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { MINUTE } from '../../core/time.ts'
import { MediaSource } from '../../media/source.ts'
import { parseHttpUrl } from '../../net/url.ts'
import { groupChat } from '../../qq/chat.ts'
import { namedGroupId } from '../../runtime/fields/chats.ts'
import { locateFile, locateReceived } from '../../runtime/fields/media.ts'
import { messageNumber, storeOf } from '../../runtime/fields/messages.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { locateCarrier } from '../media/carriers.ts'
import { webUrl } from '../web/fields.ts'
import { offset } from '../web/paging.ts'

const places = z.object({
  message_id: messageNumber.optional(),
  file_id: z.string().trim().min(1).max(2000).optional(),
  path: z.string().trim().min(1).max(1000).optional(),
  url: webUrl.optional(),
})

export const readDocument = defineTool({
  name: 'read_document',
  category: 'file',
  description:
    '读 PDF、Word、Excel、PPT、CSV 或文本文件；不指明就读被引用的文件。表格要计算时在 run_script 里调用，结果另有 sheets[].rows（以表头为键）',
  effect: 'read',
  role: 'member',
  traits: ['fetches url'],
  timeoutMs: 5 * MINUTE,
  input: places
    .extend({ offset, group_id: namedGroupId.optional().meta({ chatDefault: true }) })
    .refine(
      ({ message_id, file_id, path, url }) => [message_id, file_id, path, url].filter(Boolean).length <= 1,
      'message_id、file_id、path、url 只能填一个',
    )
    .transform(({ offset, group_id, ...place }) => ({
      offset,
      group_id,
      file: new Reference('content', (plan) => locate(plan, place)),
    })),
  unused: ({ file_id }) => ({ group_id: !file_id }),
  summary: ({ file }, { quote }) => `读取${quote(file)}`,
  run: async ({ file, offset = 0 }, context) => (await import('./reading.ts')).readPart(file, offset, context),
})

async function locate(plan: CallPlan, { message_id, file_id, path, url }: z.infer<typeof places>) {
  plan.sendsOut = Boolean(url)
  if (url) {
    if (!plan.scope.use(pipeline).allows('web_read', plan.caller)) throw new Failure('denied', '这里不能读网址')
    return new MediaSource({ type: 'url', url: parseHttpUrl(url) })
  }
  if (path) return new MediaSource({ type: 'file', path: await locateFile(plan, path) })
  if (file_id) return MediaSource.received(await locateFileId(plan, file_id))
  return MediaSource.received((await locateCarrier(plan, '文件', message_id)).item(1))
}

/** An id that no known message holds is looked for among the group's files. */
async function locateFileId(plan: CallPlan, file_id: string) {
  const { target } = plan
  const isInMessage = (await storeOf(plan))?.chatsWithResource(file_id).length
  const canList = target?.type === 'group' && !isInMessage && (await plan.qq.has('groupFileUrl'))
  if (!canList) return locateReceived(plan, file_id, 'file')
  plan.touch(target)
  const listed = await plan.qq.api.findGroupFile(target.id, file_id)
  if (!listed) return locateReceived(plan, file_id, 'file')
  const segment = { type: 'file', data: { file_id, name: listed.name, busid: listed.busid } }
  return { segment, chat: groupChat(target.id) }
}
