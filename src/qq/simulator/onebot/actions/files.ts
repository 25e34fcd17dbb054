import { randomUUID } from 'node:crypto'
import { type Chat, groupChat, privateChat } from '../../../chat.ts'
import { MEBIBYTE } from '../../bounded.ts'
import { FILES_PER_GROUP, type Folder, type Group, type GroupFile, inSeconds, ROOT_FOLDER } from '../../world.ts'
import { openSource } from '../attachments.ts'
import { post } from '../outgoing.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Action, Actions } from './action.ts'
import { deny, groupOf } from './lookups.ts'

const GROUP_SPACE = 10 * 1024 * MEBIBYTE

function shownName(group: Group, userId: number): string {
  const member = group.members.get(userId)
  return member?.card || member?.nickname || ''
}

const filesIn = (group: Group, folderId: string) => group.files.values().filter((file) => file.folderId === folderId)

function fileRecord(qq: Qq, group: Group, { id, name, size, time, userId }: GroupFile): object {
  return {
    group_id: group.id,
    file_id: id,
    file_name: name,
    busid: 102,
    ...(qq.is('napcat') && { size }),
    file_size: size,
    upload_time: inSeconds(time),
    dead_time: 0,
    modify_time: inSeconds(time),
    download_times: 0,
    uploader: userId,
    uploader_name: shownName(group, userId),
  }
}

function folderRecord(qq: Qq, group: Group, { id, name, time, userId }: Folder): object {
  return {
    group_id: group.id,
    folder_id: id,
    ...(qq.is('napcat') && { folder: id }),
    folder_name: name,
    create_time: inSeconds(time),
    creator: userId,
    [qq.is('snowluma', 'lagrange') ? 'create_name' : 'creator_name']: shownName(group, userId),
    total_file_count: filesIn(group, id).length,
  }
}

function folderIdOf(params: Params, qq: Qq, group: Group): string {
  const id = params.text('folder_id', 'folder') || ROOT_FOLDER
  return id === ROOT_FOLDER || group.folders.get(id) ? id : qq.refuse('folder not found')
}

function fileOf(params: Params, qq: Qq): GroupFile {
  return groupOf(params, qq).files.get(params.text('file_id')) ?? qq.refuse('file not found')
}

const list: Action = (params, qq) => {
  const group = groupOf(params, qq)
  const folderId = folderIdOf(params, qq, group)
  const folders = folderId === ROOT_FOLDER ? group.folders.values() : []
  const files = filesIn(group, folderId).slice(0, params.number('file_count') || undefined)
  return {
    files: files.map((file) => fileRecord(qq, group, file)),
    folders: folders.map((folder) => folderRecord(qq, group, folder)),
  }
}

/** An upload also shows in the chat, as a message with one `file` segment. */
function upload(chat: Chat, params: Params, qq: Qq) {
  const source = params.text('file')
  if (qq.is('lagrange', 'go-cqhttp') && /^(base64|https?):/.test(source)) qq.refuse('FILE_NOT_FOUND 文件不存在')
  const { name: content, size } = openSource(qq, source)
  const file = { id: `/${randomUUID()}`, name: params.text('name') || content, size, content }
  const showing = (what: string) => [{ type: 'file', data: { name: file.name, file_id: file.id, file: what } }]
  post(qq, { chat, segments: showing(content) }, showing(source))
  return file
}

export const fileActions: Actions = {
  get_group_root_files: list,
  get_group_files_by_folder: list,

  get_group_file_url(params, qq) {
    const sent = qq.world.media.fileIds.get(params.text('file_id'))
    return { url: qq.world.media.link(sent ?? fileOf(params, qq).content) }
  },

  get_group_file_system_info(params, qq) {
    const files = groupOf(params, qq).files.values()
    const used = qq.is('snowluma') ? 0 : files.reduce((sum, { size }) => sum + size, 0)
    return { file_count: files.length, limit_count: FILES_PER_GROUP, used_space: used, total_space: GROUP_SPACE }
  },

  upload_group_file(params, qq) {
    const group = groupOf(params, qq)
    const folderId = folderIdOf(params, qq, group)
    const file = upload(groupChat(group.id), params, qq)
    group.files.set(file.id, { ...file, folderId, userId: qq.selfId, time: Date.now() })
    return qq.is('lagrange', 'go-cqhttp') ? null : { file_id: file.id }
  },

  upload_private_file(params, qq) {
    const { id } = upload(privateChat(params.number('user_id')), params, qq)
    return qq.is('lagrange', 'go-cqhttp') ? null : { file_id: id }
  },

  delete_group_file(params, qq) {
    const group = groupOf(params, qq)
    const file = fileOf(params, qq)
    if (file.userId !== qq.selfId && !qq.world.botOutranks(group)) deny(qq, '0x6d6_3')
    group.files.delete(file.id)
  },
}
