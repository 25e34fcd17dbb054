import { Failure } from '../../../core/failure.ts'
import type { QQ } from '../../qq.ts'
import { asNumber, asText } from '../../values.ts'

/** One of the two, as a received segment gave it. */
export interface MediaHandle {
  file?: string
  file_id?: string
}

export interface ReceivedMedia {
  name: string
  size: number
  /** Empty when the implementation has only a path on its own host. */
  url: string
  /** The path on the implementation's host, if that is what it gave. */
  path: string
  bytes: Buffer | undefined
}

/** QQ's id for a group file, which starts with a slash but is no path. */
export const FILE_ID = /^\/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

export const RECORD_FORMATS = ['mp3', 'amr', 'wma', 'm4a', 'spx', 'ogg', 'wav', 'flac'] as const
export type RecordFormat = (typeof RECORD_FORMATS)[number]

export function getImage(qq: QQ, handle: MediaHandle): Promise<ReceivedMedia> {
  return readMedia(qq, 'get_image', handle, {})
}

export async function getRecord(qq: QQ, handle: MediaHandle, format?: RecordFormat): Promise<ReceivedMedia> {
  const out_format = format ?? (await qq.quirks()).unconvertedFormat
  return readMedia(qq, 'get_record', handle, { out_format })
}

/** Refuses a path or a URL, which the implementation would open with its own rights, on its own host. */
export function checkMediaId(id: string): string {
  if (FILE_ID.test(id) || !/^([a-z]+:|[\\/~])|\.\.[\\/]/i.test(id.trim())) return id
  throw new Failure('denied', '这里只接受消息里给出的 file 或 file_id，不接受路径或网址')
}

export async function readMedia(qq: QQ, action: string, handle: MediaHandle, params: object): Promise<ReceivedMedia> {
  const id = checkMediaId(handle.file ?? handle.file_id ?? '')
  const key = handle.file ? 'file' : (await qq.quirks()).mediaIdKey
  const media = await qq.readFields(action, { [key]: id, ...params })
  const places = [media.url, media.file].map(asText).filter(Boolean)
  const isUrl = (place: string) => /^https?:\/\//.test(place)
  return {
    name: asText(media.file_name ?? media.filename),
    size: asNumber(media.file_size ?? media.size),
    url: places.find(isUrl) ?? '',
    path: places.find((place) => !isUrl(place)) ?? '',
    bytes: media.base64 ? Buffer.from(asText(media.base64), 'base64') : undefined,
  }
}
