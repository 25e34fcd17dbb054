import { toFailure } from '../../core/failure.ts'
import { FFMPEG_HINT, hasFfmpeg } from '../../media/audio.ts'
import { FONT_HINT, hasChineseFont } from '../../media/draw.ts'
import type { Check, Finding } from '../../runtime/finding.ts'

function optional(subject: string, isThere: boolean, without: string): Finding {
  return isThere ? { status: 'pass', subject, detail: '已安装' } : { status: 'note', subject, detail: without }
}

export const checkMedia: Check = async ({ root }) => [
  await hasChineseFont().then(
    (isThere) => optional('中文字体', isThere, `没有找到，send_markdown 等画不出中文\n${FONT_HINT}`),
    (error: unknown): Finding => ({ status: 'fail', subject: '图片处理', detail: String(toFailure(error)) }),
  ),
  optional('ffmpeg', await hasFfmpeg(root), `没有找到，只能转换 SILK 和 WAV 音频\n${FFMPEG_HINT}`),
]
