import * as z from 'zod'

/** A group file's or folder's id. It always travels with its group's number, and QQ looks it up in that group alone. */
export const entryId = z.string().trim().min(1).max(500)

export const listedId = entryId.describe('见 get_group_files')

export const folderId = z
  .string()
  .trim()
  .max(500)
  .transform((id) => id || undefined)
  .optional()
  .describe('不填是根目录')

export const entryName = z
  .string()
  .trim()
  .min(1)
  .max(80)
  .regex(/^[^\\/:*?"<>|\p{Cc}]*[^\\/:*?"<>|.\p{Cc}]$/u, '不能含 \\/:*?"<>|，也不能以点结尾')
