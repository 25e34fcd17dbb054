import type { Failure } from '../../core/failure.ts'
import type { Chat } from '../chat.ts'
import type { SendNow } from '../outbox/outbox.ts'
import type { Payload } from '../payload.ts'

export const ROOT_FOLDER = '/'

export interface GroupEntry {
  id: string
  name: string
  by: string
  time: Date | undefined
}

export interface GroupFile extends GroupEntry {
  folderId: string
  size: number
  busid: number
  expires: Date | undefined
}

export interface Listing {
  folders: (GroupEntry & { files: number })[]
  files: GroupFile[]
}

export interface FileSpace {
  files: number
  mostFiles: number
  bytes: { used: number; total: number } | undefined
}

export interface FileOperations {
  /**
   * Takes content that is about to be sent, and returns the value for its `file`. A `Failure` is returned, not thrown,
   * where only a path on the implementation's own host will do. Without it, content goes as `base64://`.
   */
  takeContent?(payload: Payload, kind: 'file' | 'video'): Promise<string | Failure>
  /** `file` comes from `takeContent`. Returns the file's id, or an empty string. The outbox adds `sending`. */
  uploadFile?(
    chat: Chat,
    upload: { file: string; name: string; folderId?: string },
    ...sending: Partial<Parameters<SendNow>>
  ): Promise<string>
  /** Leaves content on the implementation's host, and returns its path there. */
  storeOnHost?(payload: Payload): Promise<string>
  groupFileUrl?(groupId: number, fileId: string, busid?: unknown): Promise<string>
  privateFileUrl?(fileId: string, from: { userId?: number; hash?: string }): Promise<string>

  listGroupFiles?(groupId: number, folderId?: string): Promise<Listing>
  /** In any folder. */
  findGroupFile?(groupId: number, fileId: string): Promise<GroupFile | undefined>
  groupFileSpace?(groupId: number): Promise<FileSpace>
  deleteGroupFile?(groupId: number, fileId: string): Promise<void>
  moveGroupFile?(groupId: number, fileId: string, from: string, to: string): Promise<void>
  renameGroupFile?(groupId: number, fileId: string, folderId: string, name: string): Promise<void>
  /** At the top: QQ's folders do not nest. Returns the folder's id, or an empty string. */
  createGroupFolder?(groupId: number, name: string): Promise<string>
  deleteGroupFolder?(groupId: number, folderId: string): Promise<void>
}
