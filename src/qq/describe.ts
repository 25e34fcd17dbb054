import { clip } from '../core/text.ts'
import { readCard } from './cards.ts'
import { faceName } from './faces.ts'
import { type Forward, forwardIn, MAX_FORWARD_DEPTH } from './resources.ts'
import { displayName } from './roster.ts'
import type { RawSegment } from './segments.ts'
import { isSticker } from './segments.ts'
import { asNumber, asText, type Fields } from './values.ts'

export interface DescribeOptions {
  /** Leaves out the ids of attachments and most of a long forward, for a reader whose tools open them by the message's id. */
  brief?: boolean
  /** The name of someone mentioned. */
  nameOf?(userId: number): string | undefined
}

const DETAIL_CHARS = 100
const URL_CHARS = 300
const BRIEF_ITEMS = 8
const GESTURES = ['', '布', '剪刀', '石头']
const PLAIN_KINDS = new Map([
  ['poke', '戳一戳'],
  ['shake', '窗口抖动'],
  ['keyboard', '按钮'],
  ['anonymous', '匿名'],
  ['redbag', '红包'],
  ['gift', '礼物'],
  ['longmsg', '长消息'],
])

/** A message's content as a reader sees it, with the ids that tools need to open its attachments. */
export function describeSegments(segments: readonly RawSegment[], options: DescribeOptions = {}, depth = 0): string {
  return segments.map((segment) => describeSegment(segment, options, depth)).join('')
}

const tag = (...words: unknown[]) => `[${[...new Set(words.map(asText))].filter(Boolean).join(' ')}]`
const detail = (value: unknown) => clip(asText(value), DETAIL_CHARS)
const link = (value: unknown) => clip(asText(value), URL_CHARS)

function describeSegment(segment: RawSegment, options: DescribeOptions, depth: number): string {
  const { type, data } = segment
  if (type === 'text') return asText(data.text)
  const handle = (id: unknown) => (options.brief ? '' : link(id))
  const forward = forwardIn(segment)
  if (forward) return tag('合并转发', handle(forward.id), describeInline(forward, options, depth))
  switch (type) {
    case 'at':
      return describeMention(data, options)
    case 'reply':
      return tag('回复', `#${asText(data.id)}`)
    case 'face':
      return tag('表情', faceName(asText(data.id)) ?? (detail(data.name).replace('/', '') || data.id))
    case 'mface':
      return tag('表情包', captionOf(data))
    case 'image':
      return tag(isSticker(segment) ? '表情包' : '图片', captionOf(data), handle(data.file))
    case 'record':
      return tag('语音', handle(data.file), link(data.transcript))
    case 'video':
      return tag('视频', handle(data.file))
    case 'file':
      return tag('文件', detail(data.name ?? data.file), sizeOf(data), handle(data.file_id))
    case 'json':
    case 'xml': {
      const { title, summary, url } = readCard(segment)
      return tag('卡片', detail(title), detail(summary), link(url))
    }
    case 'share':
    case 'music':
      return tag(
        type === 'music' ? '音乐' : '链接',
        detail(data.title),
        detail(data.content),
        link(data.url ?? data.id),
      )
    case 'location':
      return tag(
        '位置',
        detail(data.title),
        detail(data.content),
        data.lat && `${asText(data.lat)},${asText(data.lon)}`,
      )
    case 'contact':
      return tag(data.type === 'group' ? '群名片' : '好友名片', data.id)
    case 'dice':
      return tag('骰子', data.result)
    case 'rps':
      return tag('猜拳', GESTURES[asNumber(data.result)])
    case 'markdown':
      return asText(data.content)
    case 'tts':
      return tag('语音', detail(data.text))
    default:
      return tag(PLAIN_KINDS.get(type) ?? detail(type), detail(data.summary ?? data.title))
  }
}

function describeMention({ qq, name }: Fields, { nameOf }: DescribeOptions): string {
  if (qq === 'all') return '@全体成员'
  const known = nameOf?.(asNumber(qq)) ?? detail(name).replace(/^@/, '')
  return known ? `@${known}(${asText(qq)})` : `@${asText(qq)}`
}

/** Whoever makes a forward can put any name on any words. */
function describeInline({ items }: Forward, options: DescribeOptions, depth: number): string {
  if (items.length === 0 || depth >= MAX_FORWARD_DEPTH) return ''
  const shown = items
    .slice(0, options.brief ? BRIEF_ITEMS : undefined)
    .map(({ sender, segments }) => `${detail(displayName(sender))}：${describeSegments(segments, options, depth + 1)}`)
  const rest = items.length > shown.length ? `；另有 ${items.length - shown.length} 条未展开` : ''
  return `(署名未经核实) ${shown.join('；')}${rest}`
}

const captionOf = ({ summary }: Fields) =>
  detail(summary)
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/^(图片|动画表情)$/, '')

function sizeOf({ file_size }: Fields): string {
  const kilobytes = asNumber(file_size) / 1024
  if (kilobytes <= 0) return ''
  return kilobytes < 1024 ? `${Math.ceil(kilobytes)}KB` : `${(kilobytes / 1024).toFixed(1)}MB`
}
