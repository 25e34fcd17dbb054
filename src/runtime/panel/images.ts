import { Failure } from '../../core/failure.ts'
import { identify, type Media } from '../../media/identify.ts'

/** Identifies an image by its bytes. Only formats that browsers show and that cannot carry a script are accepted. */
export async function asImage(bytes: Uint8Array): Promise<Media> {
  const media = await identify(bytes)
  if (/^image\/(a?png|jpeg|gif|webp)$/.test(media.mimeType)) return media
  throw new Failure('param', '这不是 PNG、JPEG、GIF 或 WebP 图片')
}

export async function imageResponse(bytes: Uint8Array): Promise<Response> {
  return new Response(new Uint8Array(bytes), { headers: { 'content-type': (await asImage(bytes)).mimeType } })
}
