import type { Element, Role } from './tree.ts'

const anyWord = (words: string) => new RegExp(`(?:^| )(?:${words.replaceAll(' ', '|')})s?(?= |$)`)

const LONGEST_NAME = 500

/** Parts of a site that stand around its content or are mixed into it. */
const FURNITURE_TAGS = new Set(['nav', 'aside', 'footer', 'menu'])
const FURNITURE = anyWord(
  'nav navbar navigation menu breadcrumb crumb sidebar aside footer foot copyright disclaimer statement ' +
    'related relate recommend recommended recommendation recom popular trending ranking ' +
    'share sharing social toolbar tool action pagination pager prev next toc btn button player ' +
    'ad advert advertisement banner promo sponsor sponsored newsletter subscribe subscription ' +
    'login signup modal popup dialog tooltip cookie consent qrcode qr jammer ' +
    'tuijian xiangguan fenxiang shengming banquan guanggao erweima ewm',
)
const COMMENTS = anyWord('comment cmt reply replie pinglun disqus')
/** Who wrote something and when, and what they put under every post. */
const BYLINE = anyWord(
  'author byline bio avatar user(?!\\s(?:content|text|post|comment|reply|message)) username nickname uname meta date time tag keyword sign signature slogan badge',
)
/** `has-sidebar` and `tag-login` describe an element without naming it. */
const DESCRIBING_CLASS = /(?<!\S)(?:(?:has|with|no|is|show|hide|tag|category)-|[^\s:[]*[:[])\S*|--\S+/g
const HIDING_CLASS =
  /(?<!\S)(?:hide|hidden|sr-only|visually-hidden|screen-reader-text)(?!\S)(?!.*:(?:block|flex|inline))/i

const BODY = /(?:article|post|entry|blog|news|story)[-_]?(?:content|body|text)(?![-_a-z])/i

/** Whether the site itself says that this holds the text of an article. */
export const isNamedBody = ({ attributes }: Element) =>
  BODY.test(`${attributes.class} ${attributes.id} ${attributes.itemprop}`.slice(0, LONGEST_NAME))

/** Tells what an element's tag, class, id and ARIA role say it is. Pages repeat their names, so it remembers them. */
export function roleReader(): (element: Element) => Role | undefined {
  const known = new Map<string, Role | undefined>()
  const roleOf = (name: string | undefined) => {
    if (!name) return undefined
    if (!known.has(name)) known.set(name, roleInName(name.slice(0, LONGEST_NAME)))
    return known.get(name)
  }
  return ({ tag, attributes }) => {
    if (tag === 'html' || tag === 'body') return undefined
    if (FURNITURE_TAGS.has(tag)) return 'furniture'
    // The id of a heading or a section repeats its words.
    const id = /^(?:h\d|section)$/.test(tag) ? undefined : attributes.id
    return roleOf(attributes.class) ?? roleOf(id) ?? roleOf(attributes.role)
  }
}

function roleInName(name: string): Role | undefined {
  const words = name
    .replace(DESCRIBING_CLASS, '')
    .replace(/([a-z])(?=[A-Z])|[^A-Za-z]+/g, '$1 ')
    .toLowerCase()
  if (FURNITURE.test(words) || HIDING_CLASS.test(name)) return 'furniture'
  if (BYLINE.test(words)) return 'byline'
  return COMMENTS.test(words) ? 'comments' : undefined
}
