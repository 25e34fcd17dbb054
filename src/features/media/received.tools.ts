import * as z from 'zod'
import * as media from '../../qq/onebot/api/received-media.ts'
import { defineTool } from '../../runtime/tool.ts'
import { hasOneHandle, mediaFields, mediaHandle } from './handles.ts'

export const getImage = defineTool({
  name: 'get_image',
  category: 'media',
  description: '取收到的图片的下载地址；file 和 file_id 填一个',
  effect: 'read',
  role: 'member',
  needs: { action: 'get_image' },
  input: z.object(mediaHandle).superRefine(hasOneHandle),
  run: async (handle, { qq }) => mediaFields(await media.getImage(qq, handle)),
})
