import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { qqNumber } from '../../core/settings.ts'
import { safeFileName } from '../../files/confine.ts'
import { MediaSource } from '../../media/source.ts'
import { sendFile, TRANSFER_TIMEOUT, withPayload } from '../../media/transfer.ts'
import { parseHttpUrl } from '../../net/url.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { groupId, privateChatId } from '../../runtime/fields/chats.ts'
import { fileSource } from '../../runtime/fields/media.ts'
import { Reference } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { entryName, folderId } from './fields.ts'

const content = fileSource.describe('网址、收到的文件 ID、data/files 里的路径或 base64://')

function upload(context: ToolContext, source: MediaSource, name?: string, folder?: string) {
  return withPayload(context, source, (payload) => {
    if (!name && !payload.name) throw new Failure('param', 'name：从来源看不出文件名，需要写明')
    return sendFile(context, context.target, { ...payload, name: name ?? payload.name }, folder)
  })
}

export const uploadGroupFile = defineTool({
  name: 'upload_group_file',
  category: 'file',
  description: '上传群文件',
  effect: 'write',
  role: 'manager',
  traits: ['adds'],
  timeoutMs: TRANSFER_TIMEOUT,
  needs: { through: 'uploadFile' },
  input: z.object({ group_id: groupId, file_url: content, name: entryName.optional(), folder_id: folderId }),
  summary: '上传一个群文件',
  run: ({ file_url, name, folder_id }, context) => upload(context, file_url, name, folder_id),
})

export const uploadPrivateFile = defineTool({
  name: 'upload_private_file',
  category: 'file',
  description: '私聊发文件',
  effect: 'write',
  role: 'manager',
  traits: ['adds'],
  timeoutMs: TRANSFER_TIMEOUT,
  needs: { through: 'uploadFile' },
  input: z.object({ user_id: privateChatId, file_url: content, name: entryName.optional() }),
  summary: '发一个文件',
  run: ({ file_url, name }, context) => upload(context, file_url, name),
})

export const sendFileMessage = defineTool({
  name: 'send_file_message',
  category: 'file',
  description: '把文件发到群或私聊',
  effect: 'write',
  role: 'manager',
  timeoutMs: TRANSFER_TIMEOUT,
  needs: { through: 'uploadFile' },
  input: z
    .object({
      file: content,
      name: entryName.optional(),
      target_type: z.enum(['group', 'private']),
      target_id: qqNumber,
    })
    .transform(({ target_type: type, target_id: id, ...rest }) => ({
      ...rest,
      to: new Reference('chat', (plan) => plan.touch({ type, id })),
    })),
  summary: '发一个文件',
  run: ({ file, name }, context) => upload(context, file, name),
})

/** `Name: value` or `Name=value` on each line, or a JSON object. */
const headerLines = z
  .string()
  .max(8000)
  .transform((text, context) => {
    try {
      if (text.trim().startsWith('{')) return z.record(z.string(), z.string()).parse(JSON.parse(text))
      const lines = text.split(/\[\\r\\n\]|[\r\n]+/).filter((line) => line.trim())
      return Object.fromEntries(new Headers(lines.map((line) => /^\s*([\w-]+)\s*[:=](.*)$/.exec(line)?.slice(1) ?? [])))
    } catch {
      context.addIssue({ code: 'custom', message: '应为每行一个 名字: 值' })
      return z.NEVER
    }
  })

export const downloadFile = defineTool({
  name: 'download_file',
  category: 'file',
  description: '把网址的内容存到协议端那台机器上，返回那边的路径',
  effect: 'write',
  role: 'owner',
  traits: ['fetches url'],
  needs: { qq: 'storeOnHost' },
  alternative: '用 download_to_file 存到 data/files',
  timeoutMs: TRANSFER_TIMEOUT,
  input: z.object({
    url: z.string().trim().min(1).max(8000),
    headers: headerLines.optional(),
    thread_count: z.int().min(1).optional().describe('不起作用'),
  }),
  unused: () => ({ thread_count: true }),
  summary: '把一个网址的内容下载到登录 QQ 的那台机器上',
  async run({ url, headers }, context) {
    const { qq } = context
    if (!(await qq.has('storing bytes'))) {
      const { label } = await qq.implementation()
      throw new Failure('unsupported', `${label} 只肯自己去打开网址，那样会绕过地址检查`, {
        hint: '用 download_to_file 存到 data/files',
      })
    }
    const source = new MediaSource({ type: 'url', url: parseHttpUrl(url), headers })
    return withPayload(context, source, async (payload) => ({
      path_on_onebot_host: await qq.api.storeOnHost({ ...payload, name: safeFileName(payload.name) }),
      size: payload.size,
    }))
  },
  afterword: false,
})
