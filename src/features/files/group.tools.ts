import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { describeSize } from '../../core/size.ts'
import { foldWidthAndCase } from '../../core/text.ts'
import type { Listing } from '../../qq/operations/files.ts'
import { ROOT_FOLDER } from '../../qq/operations/files.ts'
import type { QQ } from '../../qq/qq.ts'
import { groupId } from '../../runtime/fields/chats.ts'
import { defineTool } from '../../runtime/tool.ts'
import { page, paging } from '../../runtime/values.ts'
import { entryId, entryName, folderId, listedId } from './fields.ts'

async function filesNamed(qq: QQ, group: number, listing: Listing, keyword: string) {
  const all = [...listing.files]
  for (const { id } of listing.folders) all.push(...(await qq.api.listGroupFiles(group, id)).files)
  const words = foldWidthAndCase(keyword).split(/\s+/)
  return all.filter(({ name }) => words.every((word) => foldWidthAndCase(name).includes(word)))
}

export const getGroupFiles = defineTool({
  name: 'get_group_files',
  category: 'file',
  description: '列出群文件和文件夹',
  effect: 'read',
  role: 'member',
  needs: { qq: 'listGroupFiles' },
  input: z.object({
    group_id: groupId,
    folder_id: folderId,
    keyword: z.string().trim().max(80).optional().describe('按名字找，连同各文件夹'),
    ...paging,
  }),
  aliases: {
    get_group_root_files: { description: '列出群文件的根目录' },
    get_group_files_by_folder: { description: '列出一个群文件夹里的文件' },
  },
  async run({ group_id, folder_id, keyword, ...range }, { qq }) {
    const listing = await qq.api.listGroupFiles(group_id, folder_id)
    const folders = listing.folders.map(({ id, name, files }) => ({ folder_id: id, name, files }))
    const found = keyword ? await filesNamed(qq, group_id, listing, keyword) : listing.files
    return {
      folders: folders.length > 0 && !range.offset ? folders : undefined,
      files: page(found, range).map(({ id, name, folderId, size, by, time, expires }) => ({
        file_id: id,
        name,
        folder_id: keyword && folderId !== ROOT_FOLDER ? folderId : undefined,
        size: describeSize(size),
        uploader: by,
        time,
        expires,
      })),
    }
  },
})

export const getFileUrl = defineTool({
  name: 'get_file_url',
  category: 'file',
  description: '取群文件的下载链接',
  effect: 'read',
  role: 'member',
  needs: { qq: 'groupFileUrl' },
  input: z.object({ group_id: groupId, file_id: listedId }),
  run: async ({ group_id, file_id }, { qq }) => ({ url: await qq.api.groupFileUrl(group_id, file_id) }),
})

export const getGroupFileSystemInfo = defineTool({
  name: 'get_group_file_system_info',
  category: 'file',
  description: '查群文件的数量和空间用量',
  effect: 'read',
  role: 'member',
  needs: { qq: 'groupFileSpace' },
  alternative: '用 get_group_files 逐个文件夹查看',
  input: z.object({ group_id: groupId }),
  async run({ group_id }, { qq }) {
    const { files: file_count, mostFiles: limit_count, bytes } = await qq.api.groupFileSpace(group_id)
    if (!bytes) return { file_count, limit_count, note: '这个协议端不提供真实的空间用量' }
    return { file_count, limit_count, used_space: describeSize(bytes.used), total_space: describeSize(bytes.total) }
  },
})

export const deleteGroupFile = defineTool({
  name: 'delete_group_file',
  category: 'file',
  description: '删除群文件，无法恢复',
  effect: 'destructive',
  role: 'manager',
  needs: { qq: 'deleteGroupFile' },
  input: z.object({ group_id: groupId, file_id: listedId }),
  async prepare({ group_id, file_id }, plan) {
    const file = plan.caller.turn && (await plan.qq.api.findGroupFile(group_id, file_id))
    if (file) plan.note(`文件：${file.name}（${file.by} 上传）`)
  },
  summary: () => '删除一个群文件',
  async run({ group_id, file_id }, { qq }) {
    await qq.api.deleteGroupFile(group_id, file_id)
    return { deleted: file_id }
  },
})

export const moveGroupFile = defineTool({
  name: 'move_group_file',
  category: 'file',
  description: '把群文件移到另一个文件夹',
  effect: 'write',
  role: 'manager',
  needs: { qq: 'moveGroupFile' },
  alternative: '用 upload_group_file 重新传到那个文件夹，再用 delete_group_file 删掉原来的',
  input: z.object({
    group_id: groupId,
    file_id: listedId,
    parent_directory: folderId.describe('现在所在文件夹的 ID'),
    target_directory: entryId.describe('目标文件夹的 ID，根目录是 /'),
  }),
  summary: () => '把一个群文件移到别的文件夹',
  async run({ group_id, file_id, parent_directory, target_directory }, { qq }) {
    const from = parent_directory ?? (await qq.api.findGroupFile(group_id, file_id))?.folderId
    await qq.api.moveGroupFile(group_id, file_id, from ?? ROOT_FOLDER, target_directory)
    return { file_id, folder_id: target_directory }
  },
})

export const renameGroupFile = defineTool({
  name: 'rename_group_file',
  category: 'file',
  description: '给群文件改名',
  effect: 'write',
  role: 'manager',
  needs: { qq: 'renameGroupFile' },
  alternative: '用 upload_group_file 以新名字重传，再用 delete_group_file 删掉原来的',
  input: z.object({ group_id: groupId, file_id: listedId, new_name: entryName }),
  prepare: (_args, plan) => plan.showsTarget(),
  summary: ({ new_name }, { quote }) => `把一个群文件改名为${quote(new_name)}`,
  async run({ group_id, file_id, new_name }, { qq }) {
    const file = await qq.api.findGroupFile(group_id, file_id)
    await qq.api.renameGroupFile(group_id, file_id, file?.folderId ?? ROOT_FOLDER, new_name)
    return { file_id, old_name: file?.name, name: new_name }
  },
})

export const createGroupFolder = defineTool({
  name: 'create_group_folder',
  category: 'file',
  description: '新建群文件夹',
  effect: 'write',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'createGroupFolder' },
  input: z.object({ group_id: groupId, name: entryName, parent_id: folderId }),
  prepare({ parent_id = ROOT_FOLDER }) {
    if (parent_id !== ROOT_FOLDER) throw new Failure('unsupported', 'QQ 的群文件夹不能嵌套', { hint: '去掉 parent_id' })
  },
  summary: ({ name }, { quote }) => `新建群文件夹${quote(name)}`,
  run: async ({ group_id, name }, { qq }) => ({
    name,
    folder_id: (await qq.api.createGroupFolder(group_id, name)) || undefined,
  }),
})

export const deleteGroupFolder = defineTool({
  name: 'delete_group_folder',
  category: 'file',
  description: '删除群文件夹和里面的全部文件，无法恢复',
  effect: 'destructive',
  role: 'manager',
  needs: { botRole: 'admin', qq: 'deleteGroupFolder' },
  input: z.object({ group_id: groupId, folder_id: listedId.refine((id) => id !== ROOT_FOLDER, '根目录不能删') }),
  async prepare({ group_id, folder_id }, plan) {
    const listing = plan.caller.turn && (await plan.qq.api.listGroupFiles(group_id))
    const folder = listing?.folders.find(({ id }) => id === folder_id)
    if (folder) plan.note(`文件夹：${folder.name}（${folder.files} 个文件）`)
  },
  summary: () => '删除一个群文件夹和里面的全部文件',
  async run({ group_id, folder_id }, { qq }) {
    await qq.api.deleteGroupFolder(group_id, folder_id)
    return { deleted: folder_id }
  },
})
