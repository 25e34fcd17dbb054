import { randomUUID } from 'node:crypto'
import { type GroupFile, ROOT_FOLDER } from '../../world.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import type { Action, Actions } from './action.ts'
import { deny, groupOf, uncheckedOn } from './lookups.ts'

/** A file that the bot may change, in the folder where the request says that it is. */
function fileToChange(params: Params, qq: Qq): GroupFile {
  const group = groupOf(params, qq)
  const file = group.files.get(params.text('file_id'))
  if (file?.folderId !== params.text('current_parent_directory', 'parent_directory')) return qq.refuse('file not found')
  if (file.userId !== qq.selfId && !qq.world.botOutranks(group)) deny(qq, '0x6d6_4')
  return file
}

/** NapCat answers `ok`, with QQ's verdict inside. */
function verdict(qq: Qq, problem?: string): object | undefined {
  if (qq.is('napcat')) return { retCode: problem ? -303 : 0, retMsg: problem ?? 'ok', clientWording: '' }
  return problem ? qq.refuse(problem) : undefined
}

const deleteFolder: Action = (params, qq) => {
  const group = groupOf(params, qq)
  const id = params.text('folder_id', 'folder')
  if (!qq.world.botOutranks(group)) return verdict(qq, 'permission denied')
  if (!group.folders.delete(id)) return verdict(qq, 'folder not found')
  for (const file of group.files.values()) if (file.folderId === id) group.files.delete(file.id)
  return verdict(qq)
}

export const folderActions: Actions = {
  create_group_file_folder(params, qq) {
    const group = groupOf(params, qq)
    const name = params.text('folder_name', 'name')
    if (!qq.world.botOutranks(group)) return { result: verdict(qq, 'permission denied') }
    if (group.folders.values().some((folder) => folder.name === name))
      return { result: verdict(qq, '同名文件夹已存在') }
    const id = `/${randomUUID()}`
    group.folders.set(id, { id, name, userId: qq.selfId, time: Date.now() })
    return qq.pick<object | null>({
      default: null,
      napcat: { result: verdict(qq), groupItem: { folderInfo: { folderId: id, folderName: name } } },
      llonebot: { folder_id: id },
    })
  },

  delete_group_folder: deleteFolder,
  delete_group_file_folder: deleteFolder,

  move_group_file: uncheckedOn(['napcat'], (params, qq) => {
    const file = fileToChange(params, qq)
    const target = params.text('target_parent_directory', 'target_directory', 'folder_id')
    if (target !== ROOT_FOLDER && !groupOf(params, qq).folders.get(target)) qq.refuse('folder not found')
    file.folderId = target
  }),

  rename_group_file: uncheckedOn(['napcat'], (params, qq) => {
    fileToChange(params, qq).name = params.text('new_name')
  }),

  get_private_file_url(params, qq) {
    const content = qq.world.media.fileIds.get(params.text('file_id')) ?? qq.refuse('file not found')
    return { url: qq.world.media.link(content) }
  },
}
