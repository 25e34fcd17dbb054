import { checkMediaId, type MediaHandle, type ReceivedMedia, type RecordFormat } from '../../operations/media.ts'
import { asNumber, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'

export function getImage(bot: OneBot, handle: MediaHandle): Promise<ReceivedMedia> {
  return readMedia(bot, 'get_image', handle, {})
}

export async function getRecord(bot: OneBot, handle: MediaHandle, format?: RecordFormat): Promise<ReceivedMedia> {
  const out_format = format ?? (await bot.quirks()).unconvertedFormat
  return readMedia(bot, 'get_record', handle, { out_format })
}

export async function readMedia(
  bot: OneBot,
  action: string,
  handle: MediaHandle,
  params: object,
): Promise<ReceivedMedia> {
  const id = checkMediaId(handle.file ?? handle.file_id ?? '')
  const key = handle.file ? 'file' : (await bot.quirks()).mediaIdKey
  const media = await bot.readFields(action, { [key]: id, ...params })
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
