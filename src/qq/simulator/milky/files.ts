import { randomUUID } from 'node:crypto'
import { type Chat, groupChat, privateChat } from '../../chat.ts'
import { textSegment } from '../../segments.ts'
import { type Group, type GroupFile, inSeconds, ROOT_FOLDER } from '../world.ts'
import type { Account, Handlers } from './account.ts'
import { open, post } from './sending.ts'

function folderIn(qq: Account, group: Group, id: string): string {
  return id === ROOT_FOLDER || group.folders.get(id) ? id : qq.refuse('folder not found')
}

const filesIn = (group: Group, folderId: string) => group.files.values().filter((file) => file.folderId === folderId)

/** A file that the bot may change, in the folder where the request says that it is. */
function fileToChange(
  qq: Account,
  params: { group_id: number; file_id: string; parent_folder_id?: string },
): GroupFile {
  const group = qq.group(params.group_id)
  const file = group.files.get(params.file_id)
  if (!file || file.folderId !== (params.parent_folder_id ?? file.folderId)) return qq.refuse('file not found')
  return file.userId === qq.selfId || qq.world.botOutranks(group) ? file : qq.deny()
}

/** An upload also shows in the chat. */
function upload(qq: Account, chat: Chat, uri: string, name: string) {
  const { name: content, size } = open(qq, uri)
  const id = `/${randomUUID()}`
  const showing = (file: string) => [{ type: 'file', data: { name, file_id: id, file } }]
  post(qq, chat, qq.dialect.uploadsAsLink ? [textSegment(`[闪传] ${name}`)] : showing(content), showing(uri))
  return { id, name, size, content }
}

export const fileHandlers: Handlers = {
  get_group_files({ group_id, parent_folder_id }, qq) {
    const group = qq.group(group_id)
    const common = { group_id, parent_folder_id: folderIn(qq, group, parent_folder_id) }
    return {
      files: filesIn(group, parent_folder_id).map(({ id, name, size, time, userId }) => ({
        ...{ ...common, file_id: id, file_name: name, file_size: size },
        ...{ uploaded_time: inSeconds(time), uploader_id: userId, downloaded_times: 0 },
      })),
      folders: (parent_folder_id === ROOT_FOLDER ? group.folders.values() : []).map(({ id, name, time, userId }) => ({
        ...{ ...common, folder_id: id, folder_name: name, creator_id: userId, file_count: filesIn(group, id).length },
        ...{ created_time: inSeconds(time), last_modified_time: inSeconds(time) },
      })),
    }
  },

  upload_group_file({ group_id, parent_folder_id, file_uri, file_name }, qq) {
    const group = qq.group(group_id)
    const folderId = folderIn(qq, group, parent_folder_id)
    const file = upload(qq, groupChat(group_id), file_uri, file_name)
    if (!qq.dialect.uploadsAsLink) group.files.set(file.id, { ...file, folderId, userId: qq.selfId, time: Date.now() })
    return { file_id: file.id }
  },

  upload_private_file: ({ user_id, file_uri, file_name }, qq) => ({
    file_id: upload(qq, privateChat(user_id), file_uri, file_name).id,
  }),

  get_group_file_download_url({ group_id, file_id }, qq) {
    const content = qq.group(group_id).files.get(file_id)?.content ?? qq.world.media.fileIds.get(file_id)
    return { download_url: qq.world.media.link(content ?? qq.refuse('file not found')) }
  },

  get_private_file_download_url({ file_id, file_hash }, qq) {
    const content = (file_hash || qq.is('llbot')) && qq.world.media.fileIds.get(file_id)
    return { download_url: qq.world.media.link(content || qq.refuse('file not found')) }
  },

  move_group_file(params, qq) {
    fileToChange(qq, params).folderId = folderIn(qq, qq.group(params.group_id), params.target_folder_id)
  },

  rename_group_file(params, qq) {
    fileToChange(qq, params).name = params.new_file_name
  },

  delete_group_file: (params, qq) => void qq.group(params.group_id).files.delete(fileToChange(qq, params).id),

  create_group_folder({ group_id, folder_name: name }, qq) {
    const { folders } = qq.managedGroup(group_id)
    if (folders.values().some((folder) => folder.name === name)) qq.refuse('同名文件夹已存在')
    const id = `/${randomUUID()}`
    folders.set(id, { id, name, userId: qq.selfId, time: Date.now() })
    return { folder_id: id }
  },

  delete_group_folder({ group_id, folder_id }, qq) {
    const group = qq.managedGroup(group_id)
    if (!group.folders.delete(folder_id)) qq.refuse('folder not found')
    for (const { id } of filesIn(group, folder_id)) group.files.delete(id)
  },
}
