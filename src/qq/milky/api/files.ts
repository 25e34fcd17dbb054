import { Failure } from '../../../core/failure.ts'
import type { Chat } from '../../chat.ts'
import { type GroupFile, type Listing, ROOT_FOLDER } from '../../operations/files.ts'
import { checkMediaId, linkOnly, type MediaHandle, type Received, type ReceivedMedia } from '../../operations/media.ts'
import { inline, type Payload, startOf } from '../../payload.ts'
import { Refusal } from '../../refusal.ts'
import { asDate, asNumber, asRows, asText, malformedReply } from '../../values.ts'
import type { Milky } from '../calls.ts'

/** Content goes in one request, and both sides hold several copies of it in memory. */
const LARGEST_MEBIBYTES = 36

export async function takeContent(_bot: Milky, payload: Payload): Promise<string | Failure> {
  if (payload.size <= LARGEST_MEBIBYTES * 2 ** 20) return inline(await startOf(payload, payload.size))
  return new Failure('limit', `Milky 不能分片上传，一次最多发 ${LARGEST_MEBIBYTES} MiB`)
}

export async function uploadFile(bot: Milky, chat: Chat, upload: { file: string; name: string; folderId?: string }) {
  const { file, name, folderId = ROOT_FOLDER } = upload
  const { label, uploadsAsLink } = await bot.dialect()
  if (uploadsAsLink && folderId !== ROOT_FOLDER) {
    throw new Failure('unsupported', `${label} 把文件发成闪传链接，不能放进群文件夹`, { hint: '去掉文件夹' })
  }
  const content = { file_uri: file, file_name: name }
  const reply = await (chat.type === 'group'
    ? bot.write('upload_group_file', { group_id: chat.id, parent_folder_id: folderId, ...content }, file.length)
    : bot.write('upload_private_file', { user_id: chat.id, ...content }, file.length))
  return uploadsAsLink ? '' : asText(reply.file_id)
}

/** LLBot says `ok` with an empty link for what it cannot find. */
function linkIn(value: unknown): string {
  if (/^https?:\/\/[^/]/.test(asText(value))) return asText(value)
  throw new Refusal('onebot', '目标不存在：协议端没有给出下载链接', { class: 'missing' })
}

export async function groupFileUrl(bot: Milky, groupId: number, fileId: string): Promise<string> {
  return linkIn((await bot.read('get_group_file_download_url', { group_id: groupId, file_id: fileId })).download_url)
}

export async function privateFileUrl(bot: Milky, fileId: string, from: { userId?: number; hash?: string }) {
  const heard = bot.heard.privateFiles.get(fileId)
  const user_id = from.userId ?? heard?.userId
  if (!user_id) throw new Failure('param', '不知道这个文件是谁发的', { hint: '用私聊消息里给出的 file_id' })
  const file_hash = from.hash || (heard?.hash ?? '')
  const reply = await bot.read('get_private_file_download_url', { user_id, file_id: fileId, file_hash })
  return linkIn(reply.download_url)
}

export async function getImage(bot: Milky, { file, file_id }: MediaHandle): Promise<ReceivedMedia> {
  const resource_id = checkMediaId(file ?? file_id ?? '')
  return linkOnly(linkIn((await bot.read('get_resource_temp_url', { resource_id })).url))
}

export async function freshCopy(bot: Milky, { segment: { type, data }, chat }: Received): Promise<ReceivedMedia> {
  if (type === 'mface') return linkOnly(asText(data.url))
  const id = asText(data.file_id) || asText(data.file)
  if (type !== 'file' || !chat) return getImage(bot, { file: id })
  const from = { userId: chat.id, hash: asText(data.file_hash) }
  return linkOnly(await (chat.type === 'group' ? groupFileUrl(bot, chat.id, id) : privateFileUrl(bot, id, from)))
}

export async function listGroupFiles(bot: Milky, groupId: number, folderId = ROOT_FOLDER): Promise<Listing> {
  const { files, folders } = await bot.read('get_group_files', { group_id: groupId, parent_folder_id: folderId })
  if (!Array.isArray(files)) throw malformedReply('get_group_files')
  return {
    folders: asRows(folders).map((folder) => ({
      id: asText(folder.folder_id),
      name: asText(folder.folder_name),
      by: asText(folder.creator_id),
      time: asDate(folder.created_time),
      files: asNumber(folder.file_count),
    })),
    files: asRows(files).map((file) => ({
      id: asText(file.file_id),
      name: asText(file.file_name),
      by: asText(file.uploader_id),
      time: asDate(file.uploaded_time),
      folderId,
      size: asNumber(file.file_size),
      busid: 0,
      expires: asDate(file.expire_time),
    })),
  }
}

export async function findGroupFile(bot: Milky, groupId: number, fileId: string): Promise<GroupFile | undefined> {
  const root = await listGroupFiles(bot, groupId)
  const findIn = ({ files }: Listing) => files.find(({ id }) => id === fileId)
  let found = findIn(root)
  for (const { id } of root.folders) found ??= findIn(await listGroupFiles(bot, groupId, id))
  return found
}

export async function deleteGroupFile(bot: Milky, groupId: number, fileId: string): Promise<void> {
  await bot.write('delete_group_file', { group_id: groupId, file_id: fileId })
}

export async function moveGroupFile(bot: Milky, groupId: number, fileId: string, from: string, to: string) {
  await bot.write('move_group_file', {
    group_id: groupId,
    file_id: fileId,
    parent_folder_id: from,
    target_folder_id: to,
  })
}

export async function renameGroupFile(bot: Milky, groupId: number, fileId: string, folderId: string, name: string) {
  await bot.write('rename_group_file', {
    group_id: groupId,
    file_id: fileId,
    parent_folder_id: folderId,
    new_file_name: name,
  })
}

export async function createGroupFolder(bot: Milky, groupId: number, name: string): Promise<string> {
  return asText((await bot.write('create_group_folder', { group_id: groupId, folder_name: name })).folder_id)
}

export async function deleteGroupFolder(bot: Milky, groupId: number, folderId: string): Promise<void> {
  await bot.write('delete_group_folder', { group_id: groupId, folder_id: folderId })
}
