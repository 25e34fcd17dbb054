import type { MediaFile } from '../../media.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import { hostPath } from '../segment-shapes.ts'
import type { Actions } from './action.ts'

const AUDIO_FORMATS = ['mp3', 'amr', 'wma', 'm4a', 'spx', 'ogg', 'wav', 'flac']
const STAND_IN_AUDIO = Buffer.from('simulated audio')

function mediaOf(params: Params, qq: Qq, kind: string): MediaFile {
  const name = params.text('file', 'file_id')
  if (!name && qq.is('snowluma')) qq.refuse('file is required', 'param')
  return (
    qq.world.media.get(qq.world.media.fileIds.get(name) ?? name) ??
    qq.refuse({ default: 'file not found', snowluma: `${kind} not found in cache` })
  )
}

function mediaRecord(qq: Qq, { name, size }: MediaFile) {
  const url = qq.world.media.link(name)
  if (qq.is('go-cqhttp')) return { file: hostPath(name), url, size, filename: name }
  return { file: qq.is('snowluma') ? url : hostPath(name), url, file_size: String(size), file_name: name }
}

export const mediaActions: Actions = {
  get_image: (params, qq) => mediaRecord(qq, mediaOf(params, qq, 'image')),

  get_file: (params, qq) => mediaRecord(qq, mediaOf(params, qq, 'file')),

  get_rkey(_params, qq) {
    const keys = ['private', 'group'].map((type) => ({ type, rkey: `&rkey=${qq.world.media.rkey}`, ttl: 3600 }))
    return qq.pick<object>({
      default: keys,
      snowluma: keys.map((key, index) => ({ ...key, type: 10 * (index + 1) })),
      llonebot: { private_key: keys[0]?.rkey, group_key: keys[1]?.rkey },
      lagrange: { rkeys: keys },
    })
  },

  get_record(params, qq) {
    const file = mediaOf(params, qq, 'record')
    const format = params.text('out_format')
    const record = { ...mediaRecord(qq, file), ...(!qq.is('snowluma') && { url: hostPath(file.name) }) }
    if (!format) return record
    if (!AUDIO_FORMATS.includes(format)) qq.refuse('转换失败 out_format 字段可能格式不正确')
    // Nothing is transcoded: the bytes come back as they went in.
    const base64 = (file.bytes ?? STAND_IN_AUDIO).toString('base64')
    return { ...record, ...(qq.is('snowluma') && { out_format: format }), base64 }
  },
}
