import type { RawSegment } from './segments.ts'
import { asFields, asText, type Fields, parseFields } from './values.ts'

/** What a reader sees of a JSON or XML card. */
export interface Card {
  title: string
  summary: string
  url: string
  /** Set when the card is a merged forward, as the account's own forwards come back in history. */
  forwardId: string
}

const XML_ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }

export function readCard({ type, data }: RawSegment): Card {
  if (type === 'xml') return readXmlCard(asText(data.data))
  return readJsonCard(typeof data.data === 'string' ? parseFields(data.data) : asFields(data.data))
}

/** Each kind of card keeps its fields under its own key of `meta`, but names them much alike. */
function readJsonCard({ app, prompt, meta }: Fields): Card {
  const parts = Object.values(asFields(meta)).map(asFields)
  const first = (...keys: string[]) => keys.flatMap((key) => parts.map((part) => asText(part[key]))).find(Boolean) ?? ''
  // A group notice's title and text are in base64.
  const decoded = (text: string) => (first('encode') === '1' ? Buffer.from(text, 'base64').toString() : text)
  return {
    title: decoded(first('title', 'nickname', 'name')) || asText(prompt),
    summary: decoded(first('desc', 'text', 'address', 'contact')),
    url: first('qqdocurl', 'jumpUrl', 'url'),
    forwardId: app === 'com.tencent.multimsg' ? first('resid') : '',
  }
}

function readXmlCard(xml: string): Card {
  const find = (pattern: RegExp) =>
    (pattern.exec(xml)?.[1] ?? '').replace(/&(\w{2,4});/g, (entity, name: string) => XML_ENTITIES[name] ?? entity)
  return {
    title: find(/<title[^<>]*>([^<]+)/) || find(/\bbrief="([^"]*)"/),
    summary: find(/<summary[^<>]*>([^<]+)/),
    url: find(/\burl="([^"]*)"/),
    forwardId: find(/\bm_resid="([^"]*)"/),
  }
}
