import type * as z from 'zod'
import type { ReceivedMedia } from '../../qq/operations/media.ts'
import { exactlyOne } from '../../runtime/fields/choice.ts'
import { resourceId } from '../../runtime/fields/messages.ts'

export const mediaHandle = { file: resourceId.optional(), file_id: resourceId.optional() }

export function hasOneHandle({ file, file_id }: { file?: unknown; file_id?: unknown }, context: z.RefinementCtx): void {
  exactlyOne({ file, file_id }, context)
}

export function mediaFields({ name, size, url, path }: ReceivedMedia) {
  return { file_name: name, file_size: size, url, path_on_onebot_host: url ? undefined : path }
}
