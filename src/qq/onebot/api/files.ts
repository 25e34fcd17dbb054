import PQueue from 'p-queue'
import { Failure } from '../../../core/failure.ts'
import type { BackendAccount } from '../../backend.ts'
import type { Chat } from '../../chat.ts'
import { type GroupFile, type Listing, ROOT_FOLDER } from '../../operations/files.ts'
import { type Payload, startOf } from '../../payload.ts'
import { hadNoEffect } from '../../refusal.ts'
import { asDate, asFields, asNumber, asRows, asText, type Fields, malformedReply } from '../../values.ts'
import type { OneBot } from '../calls.ts'
import { LARGEST_INLINE, needsStaging, stage } from './staging.ts'
import { writeAndCheck } from './verdict.ts'

/** No group holds more than this. */
const MOST_FILES = 10_000

/** NapCat issues new ids with each listing, so an id is recognised only from the listing that gave it. */
const listed = new WeakMap<BackendAccount, Map<string, GroupFile>>()

export async function listGroupFiles(bot: OneBot, groupId: number, folderId = ROOT_FOLDER): Promise<Listing> {
  const listing = await readListing(bot, groupId, folderId)
  const known = listed.get(bot.account) ?? new Map<string, GroupFile>()
  if (known.size > MOST_FILES) known.clear()
  for (const file of listing.files) known.set(`${groupId} ${file.id}`, file)
  listed.set(bot.account, known)
  return listing
}

const listingQueues = new WeakMap<BackendAccount, PQueue>()

/** Takes turns where listings could be mixed up. Another program on the same account may still cross ours. */
async function readStorage(bot: OneBot, action: string, groupId: number, params?: object): Promise<Fields> {
  const read = () => bot.readFields(action, { group_id: groupId, ...params })
  if (!(await bot.quirks()).mixesListings) return read()
  const queue = listingQueues.get(bot.account) ?? new PQueue({ concurrency: 1 })
  listingQueues.set(bot.account, queue)
  const reply = await queue.add(read)
  const isForeign = (row: Fields) => (asNumber(row.group_id) || groupId) !== groupId
  if (![...asRows(reply.files), ...asRows(reply.folders)].some(isForeign)) return reply
  throw new Failure('onebot', '协议端给的是另一个群的文件列表，已丢弃', { hint: '再试一次' })
}

async function readListing(bot: OneBot, groupId: number, folderId: string): Promise<Listing> {
  const params = (await bot.quirks()).needsFileCount ? { file_count: MOST_FILES } : {}
  const { files, folders } = await (folderId === ROOT_FOLDER
    ? readStorage(bot, 'get_group_root_files', groupId, params)
    : readStorage(bot, 'get_group_files_by_folder', groupId, { ...params, folder_id: folderId }))
  return {
    folders: asRows(folders).map((folder) => ({
      id: asText(folder.folder_id),
      name: asText(folder.folder_name),
      by: asText(folder.creator_name ?? folder.create_name) || asText(folder.creator),
      time: asDate(folder.create_time),
      files: asNumber(folder.total_file_count),
    })),
    files: asRows(files).map((file) => ({
      id: asText(file.file_id),
      name: asText(file.file_name),
      by: asText(file.uploader_name) || asText(file.uploader),
      time: asDate(file.upload_time),
      folderId,
      size: asNumber(file.file_size ?? file.size),
      busid: asNumber(file.busid),
      expires: asDate(file.dead_time),
    })),
  }
}

/** Lists one folder after another, for as long as the caller reads on. */
async function* everyFile(bot: OneBot, groupId: number): AsyncGenerator<GroupFile> {
  const root = await readListing(bot, groupId, ROOT_FOLDER)
  yield* root.files
  for (const { id } of root.folders) yield* (await readListing(bot, groupId, id)).files
}

export async function findGroupFile(bot: OneBot, groupId: number, fileId: string): Promise<GroupFile | undefined> {
  for await (const file of everyFile(bot, groupId)) if (file.id === fileId) return file
  return listed.get(bot.account)?.get(`${groupId} ${fileId}`)
}

export async function groupFileSpace(bot: OneBot, groupId: number) {
  const space = await readStorage(bot, 'get_group_file_system_info', groupId)
  const bytes = (await bot.quirks()).measuresFileSpace
    ? { used: asNumber(space.used_space), total: asNumber(space.total_space) }
    : undefined
  return { files: asNumber(space.file_count), mostFiles: asNumber(space.limit_count), bytes }
}

/** `file` is bytes, or a path that the implementation can open. Returns the file's id, or an empty string. */
export async function uploadFile(bot: OneBot, chat: Chat, upload: { file: string; name: string; folderId?: string }) {
  const { file, name, folderId = ROOT_FOLDER } = upload
  const { label, quirks } = await bot.dialect()
  if (quirks.uploadsAsLink && folderId !== ROOT_FOLDER) {
    throw new Failure('unsupported', `${label} 只能把文件发成链接卡片，放不进群文件夹`, { hint: '不指定文件夹' })
  }
  const reply = await bot.write(
    `upload_${chat.type}_file`,
    chat.type === 'group'
      ? { group_id: chat.id, file, name, ...(folderId !== ROOT_FOLDER && { folder: folderId }) }
      : { user_id: chat.id, file, name },
    { slow: true },
  )
  return quirks.uploadsAsLink ? '' : asText(asFields(reply).file_id)
}

/** Leaves content on the implementation's host, and returns its path there. */
export async function storeOnHost(bot: OneBot, payload: Payload): Promise<string> {
  const staged = (await needsStaging(bot, payload.size)) && (await stage(bot, payload, { keep: true }))
  if (staged) return staged
  if (payload.size > LARGEST_INLINE) throw new Failure('limit', '文件太大，这个协议端不能分片接收')
  const base64 = (await startOf(payload, payload.size)).toString('base64')
  const { file } = asFields(await bot.write('download_file', { base64, name: payload.name }, { slow: true }))
  if (!asText(file)) throw malformedReply('download_file')
  return asText(file)
}

export async function deleteGroupFile(bot: OneBot, groupId: number, fileId: string): Promise<void> {
  const needsBus = (await bot.quirks()).needsBusId.includes('delete_group_file')
  const bus = needsBus && { busid: (await findGroupFile(bot, groupId, fileId))?.busid ?? 102 }
  const reply = await writeAndCheck(bot, 'delete_group_file', { group_id: groupId, file_id: fileId, ...bus })
  checkResult('删除群文件', asFields(asFields(reply.transGroupFileResult).result))
}

/**
 * Where `ok` proves nothing, looks for the file under the name and in the folder that it should now have. If only one
 * of the two is known, there must be one such file more than before.
 */
async function relocate(
  bot: OneBot,
  action: string,
  params: { group_id: number; file_id: string },
  change: { name: string } | { folderId: string },
): Promise<void> {
  const key = `${params.group_id} ${params.file_id}`
  const known = listed.get(bot.account)?.get(key)
  const { name, folderId }: Partial<GroupFile> = { ...known, ...change }
  async function count(): Promise<number> {
    const files = folderId ? (await readListing(bot, params.group_id, folderId)).files : everyFile(bot, params.group_id)
    let total = 0
    for await (const file of files) if (name === undefined || file.name === name) total++
    return total
  }
  const isBlind = (await bot.quirks()).answersBlindly.includes(action)
  const before = isBlind && !known ? await count() : 0
  await bot.write(action, params)
  if (isBlind && (await count()) <= before) throw hadNoEffect(action)
  if (known) listed.get(bot.account)?.set(key, { ...known, ...change })
}

export async function moveGroupFile(
  bot: OneBot,
  groupId: number,
  fileId: string,
  from: string,
  to: string,
): Promise<void> {
  const params = { group_id: groupId, file_id: fileId, ...(await bot.quirks()).moveFileParams(from, to) }
  await relocate(bot, 'move_group_file', params, { folderId: to })
}

export async function renameGroupFile(bot: OneBot, groupId: number, fileId: string, folderId: string, name: string) {
  const folder = (await bot.quirks()).renamesWithinFolder && { current_parent_directory: folderId }
  const params = { group_id: groupId, file_id: fileId, ...folder, new_name: name }
  await relocate(bot, 'rename_group_file', params, { name })
}

/** At the top: QQ's folders do not nest. Returns the folder's id where the reply has it. */
export async function createGroupFolder(bot: OneBot, groupId: number, name: string): Promise<string> {
  const folder = (await bot.quirks()).newFolderParams(name)
  const reply = asFields(await bot.write('create_group_file_folder', { group_id: groupId, ...folder }))
  checkResult('新建文件夹', asFields(reply.result))
  return asText(reply.folder_id ?? asFields(asFields(reply.groupItem).folderInfo).folderId)
}

export async function deleteGroupFolder(bot: OneBot, groupId: number, folderId: string): Promise<void> {
  const action = (await bot.dialect()).pick('delete_group_folder', 'delete_group_file_folder')
  checkResult('删除文件夹', asFields(await bot.write(action, { group_id: groupId, folder_id: folderId })))
}

/** NapCat answers `ok` and passes QQ's refusal along inside the data. */
function checkResult(what: string, { retCode, retMsg, clientWording }: Fields): void {
  if (asNumber(retCode) === 0) return
  throw new Failure(
    'onebot',
    `QQ 拒绝了${what}（retCode=${asText(retCode)}，原话：${asText(clientWording || retMsg)}）`,
  )
}
