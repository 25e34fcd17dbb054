import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'
import { hasOneHandle, mediaFields, mediaHandle } from './handles.ts'

export const getImage = defineTool({
  name: 'get_image',
  category: 'media',
  description: '取收到的图片的下载地址；file 和 file_id 填一个',
  effect: 'read',
  role: 'member',
  needs: { qq: 'getImage' },
  input: z.object(mediaHandle).superRefine(hasOneHandle),
  run: async (handle, { qq }) => mediaFields(await qq.api.getImage(handle)),
})
