import { basename } from 'node:path'
import { Readable } from 'node:stream'
import * as z from 'zod'
import { confine, type LocalPath, safeFileName } from '../../files/confine.ts'
import { exists, isFolder, saveAs } from '../../files/save.ts'
import { MediaSource } from '../../media/source.ts'
import { TRANSFER_TIMEOUT } from '../../media/transfer.ts'
import { groupChat } from '../../qq/chat.ts'
import type { Wording } from '../../runtime/asking/wording.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { fileSource, localPath } from '../../runtime/fields/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { listedId } from './fields.ts'

const place = {
  save_path: localPath.describe('文件夹，或带扩展名的完整路径'),
  filename: z.string().trim().min(1).max(200).optional(),
  overwrite: z.boolean().default(false),
}

interface Place {
  save_path: LocalPath
  filename?: string
  overwrite: boolean
}

/** Not the end of a date or a version, as in 2027.01. */
const EXTENSION = /[^/]\.\d*[a-z][a-z\d]*$/i

async function namesFile(path: LocalPath, filename: string | undefined): Promise<boolean> {
  if (path.namesFolder || (await isFolder(path))) return false
  return filename ? basename(path.relative) === filename : EXTENSION.test(path.relative) || exists(path)
}

async function download(context: ToolContext, source: MediaSource, { save_path, filename, overwrite }: Place) {
  const inFolder = (name: string) => confine(context.scope, `./${save_path.relative}/${name}`)
  const open = () => source.open(context)
  if (await namesFile(save_path, filename)) return saveAs(save_path, open, context.caller, overwrite)
  if (filename || source.origin.type !== 'url') {
    return saveAs(await inFolder(filename ?? safeFileName(source.name)), open, context.caller, overwrite)
  }
  // Only the server's answer says what the file is called.
  const content = await open()
  try {
    return await saveAs(await inFolder(safeFileName(source.name)), content, context.caller, overwrite)
  } finally {
    if (content instanceof Readable) content.destroy()
  }
}

const savingTo = (path: LocalPath, filename: string | undefined, quote: Wording['quote']) =>
  `存到${quote(path)}${filename ? `，取名${quote(filename)}` : ''}`

export const downloadToFile = defineTool({
  name: 'download_to_file',
  category: 'file',
  description: '把网址或收到的文件存进 data/files',
  effect: 'destructive',
  role: 'owner',
  traits: ['local files', 'fetches url'],
  timeoutMs: TRANSFER_TIMEOUT,
  input: z.object({ url: fileSource, ...place }),
  prepare({ overwrite }, plan) {
    if (!overwrite) plan.effect = 'write'
  },
  summary: ({ url, save_path, filename, overwrite }, { quote }) =>
    `把${quote(url)}${savingTo(save_path, filename, quote)}${overwrite ? '，并覆盖同名的文件' : ''}`,
  run: ({ url, ...to }, context) => download(context, url, to),
})

export const downloadGroupFileToFile = defineTool({
  name: 'download_group_file_to_file',
  category: 'file',
  description: '把群文件存进 data/files',
  effect: 'write',
  role: 'owner',
  traits: ['local files'],
  timeoutMs: TRANSFER_TIMEOUT,
  needs: { through: 'groupFileUrl' },
  input: z.object({ group_id: groupId, file_id: listedId, save_path: place.save_path, filename: place.filename }),
  summary: ({ save_path, filename }, { quote }) => `把一个群文件${savingTo(save_path, filename, quote)}`,
  async run({ group_id, file_id, ...to }, context) {
    const file = await context.qq.api.findGroupFile(group_id, file_id)
    const segment = { type: 'file', data: { file_id, name: file?.name, busid: file?.busid } }
    return download(context, MediaSource.received({ segment, chat: groupChat(group_id) }), { ...to, overwrite: false })
  },
})
