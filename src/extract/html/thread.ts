import { findArticle } from './article.ts'
import { ownWords, repeatedBodies, strayBodies } from './bodies.ts'
import type { MeasuredPage } from './measure.ts'
import { BLOCKS, Element } from './tree.ts'

const FORUM_ADDRESS =
  /bbs|\b(?:forums?|club|community|discuss(?:ions?)?|(?:view|show)?(?:threads?|topics?)|questions?|answers?|ask|faq|wenda|issues|comments|[tq])\b/i
/** Words in a long path segment come from the headline, and say nothing about the site. */
const SLUG = /\/[^/-]*(?:-[a-z]+){2}[^/]*/gi
const FORUM_NAME = /论坛|論壇|社区|社區|贴吧|问答|\b(?:forums?|community|bbs|discuz)\b/i
const FORUM_CLASS = /bbs|forum|thread|question|discussion/i
const FORUM_TYPE = /(?:DiscussionForumPosting|QAPage|Question)$/
const ANSWER_CLASS = /^(?!.*comment).*(?:answer|floor|reply|replies|response)/i

const proseOf = (posts: Element[]) => posts.reduce((sum, post) => sum + post.prose, 0)

const wordsOf = (posts: Element[]) => posts.reduce((sum, post) => sum + ownWords(post), 0)

/** The bodies of a thread's posts in order, or nothing if the page is not a thread. */
export function findPosts(
  page: MeasuredPage,
  heading: Element | undefined,
  url: URL | undefined,
): Element[] | undefined {
  const isForum = looksLikeForum(page, heading, url)
  const repeated = repeatedBodies(page, heading, isForum)
  const [first, second] = repeated
  if (first && second) {
    const opening = openingBefore(postAround(first, second, heading), page, heading)
    const thread = commonAncestor(first, repeated.at(-1) ?? second)
    if (isForum || isThreadAnyway(repeated, opening, thread)) {
      const posts = withStrays(opening ? [opening, ...repeated] : repeated, page, thread)
      // Dated sections of an article repeat too, but taking them for posts would leave the rest of it behind.
      const leftBehind = findArticle(page, { heading, without: new Set(posts) })?.worth ?? 0
      if (leftBehind < (isForum ? wordsOf(posts) : 0.3 * proseOf(posts))) return posts
    }
  }
  return isForum ? shortThread(page, heading) : undefined
}

/** With one reply or none, nothing repeats. So the main post is found as an article is, and the others around it. */
function shortThread(page: MeasuredPage, heading: Element | undefined): Element[] | undefined {
  const whole = findArticle(page, { heading })
  const below = findArticle(page, { heading, after: heading?.start })
  const main = (whole && below && below.worth * 3 > whole.worth ? below : whole)?.element
  if (!main) return undefined
  const opening = openingBefore(main, page, heading)
  return withStrays(opening ? [opening, main] : [main], page, page.root)
}

function withStrays(posts: Element[], page: MeasuredPage, thread: Element): Element[] {
  return [...posts, ...strayBodies(page, posts, thread)].sort((a, b) => a.start - b.start)
}

/** An opening post whose markup differs from that of the replies. */
function openingBefore(post: Element, page: MeasuredPage, heading: Element | undefined): Element | undefined {
  const opening = findArticle(page, { heading, before: post.start })?.element
  if (!opening || (heading && opening.end <= heading.end)) return undefined
  const isSigned = page.bylines.some(({ start }) => start > (heading?.start ?? 0) && start < post.start)
  const isInByline = !BLOCKS.has(opening.tag) && opening.parent?.isDated
  return opening.prose > 0 || (isSigned && ownWords(opening) === opening.size && !isInByline) ? opening : undefined
}

function looksLikeForum(page: MeasuredPage, heading: Element | undefined, url: URL | undefined): boolean {
  const site = (page.meta.get('title') ?? '').replace(heading?.text.trim() ?? '', '')
  return (
    FORUM_NAME.test(`${site} ${page.meta.get('generator')}`) ||
    FORUM_ADDRESS.test(`${url?.hostname}${url?.pathname.replace(SLUG, '')}`) ||
    // The classes of a blog post list its tags, which may be anything.
    (heading?.lineage ?? []).some(({ kind }) => kind.length < 60 && FORUM_CLASS.test(kind)) ||
    page.nodes.some((node) => node instanceof Element && FORUM_TYPE.test(node.attributes.itemtype ?? ''))
  )
}

/** On a site that does not call itself a forum, posts count only if there is no article that they comment on. */
function isThreadAnyway(posts: Element[], opening: Element | undefined, thread: Element): boolean {
  const said = proseOf(posts)
  // Each post has a wrapper of its own, while the paragraphs of an article share one.
  if (new Set(posts.map(({ parent }) => parent)).size < 3 || posts.some(({ prose }) => prose > 0.6 * said)) return false
  const wrappers = (post: Element | undefined) => post?.lineage.filter((element) => thread.contains(element)) ?? []
  if (opening?.prose) return opening.prose < said && wrappers(posts.at(-1)).some(({ kind }) => ANSWER_CLASS.test(kind))
  const isComment = (post: Element | undefined) => wrappers(post).some(({ role }) => role === 'comments')
  return isComment(posts[0]) || !isComment(posts.at(-1))
}

function commonAncestor(first: Element, last: Element): Element {
  return first.lineage.find((element) => element.contains(last)) ?? first
}

/** A body with its byline and buttons. */
function postAround(body: Element, next: Element, heading: Element | undefined): Element {
  return body.lineage.findLast((element) => !element.contains(next) && !(heading && element.contains(heading))) ?? body
}
