import * as z from 'zod'
import { identify } from '../../media/identify.ts'
import type { RecordFormat } from '../../qq/operations/media.ts'
import { RECORD_FORMATS } from '../../qq/operations/media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { Attachment, Delegation } from '../../runtime/values.ts'
import { hasOneHandle, mediaFields, mediaHandle } from '../media/handles.ts'

const MIME_TYPES: Record<RecordFormat, string> = {
  mp3: 'audio/mpeg',
  amr: 'audio/amr',
  wma: 'audio/x-ms-wma',
  m4a: 'audio/mp4',
  spx: 'audio/ogg',
  ogg: 'audio/ogg',
  wav: 'audio/wav',
  flac: 'audio/flac',
}

/** QQ names every clip .amr, though most are SILK. */
async function unconvertedType(bytes: Buffer): Promise<string> {
  const { kind, mimeType } = await identify(bytes)
  return kind === 'audio' ? mimeType : MIME_TYPES.amr
}

const out_format = z.enum(RECORD_FORMATS).optional()

export const getRecord = defineTool({
  name: 'get_record',
  category: 'voice',
  description: '取收到的语音，可转码；file 和 file_id 填一个',
  effect: 'read',
  role: 'member',
  input: z
    .object({ ...mediaHandle, url: z.string().min(1).max(8000).optional(), out_format })
    .superRefine(({ url, ...handle }, context) => (url ? undefined : hasOneHandle(handle, context))),
  unused: ({ file, file_id }) => ({ url: file ?? file_id }),
  aliases: { download_voice: { description: '下载语音：收到的 file_id，或网址' } },
  async run({ out_format, url, ...handle }, { qq }) {
    const id = handle.file ?? handle.file_id
    if (!id || !(await qq.has('getRecord'))) {
      return new Delegation('convert_voice', { file: id ?? url, out_format })
    }
    const record = await qq.api.getRecord(handle, out_format)
    const { bytes } = record
    const audio = bytes && new Attachment(out_format ? MIME_TYPES[out_format] : await unconvertedType(bytes), bytes)
    return { ...mediaFields(record), audio }
  },
})
