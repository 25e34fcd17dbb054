import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { shortened } from '../../../core/text.ts'
import { SECOND } from '../../../core/time.ts'
import type { Reply } from '../../../net/exchange.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { retryAfter } from '../../../net/outside-service.ts'
import { type Lookup, openService, settingsOf } from './open.ts'

const date = z.iso.datetime({ offset: true }).transform((text) => new Date(text))

const repositoryReply = z.object({
  full_name: z.string(),
  private: z.boolean(),
  description: optionalText,
  stargazers_count: z.number(),
  forks_count: z.number(),
  open_issues_count: z.number(),
  language: optionalText,
  license: z.object({ name: z.string() }).nullish(),
  archived: z.boolean().default(false),
  created_at: date,
  pushed_at: date.nullish(),
  html_url: z.string(),
})
const commitsReply = z.array(
  z.object({
    commit: z.object({ message: z.string(), author: z.object({ name: z.string(), date }).partial().nullish() }),
  }),
)
const contributorsReply = z.array(z.object({ login: z.string().optional() }))

const RATE_LIMIT_HINT = '稍后再试；主人可以设置 web_services.github_token 来提高上限'

/** What an empty repository answers for its contributors and for its commits. */
const EMPTY = [204, 409]

function restAfter(reply: Reply): number {
  const { 'x-ratelimit-remaining': remaining, 'x-ratelimit-reset': reset } = reply.headers
  return retryAfter(reply) || (remaining === '0' ? Number(reset) * SECOND - Date.now() : 0)
}

/** `name` is `owner/repository`. */
export async function describeRepository(lookup: Lookup, name: string) {
  const token = settingsOf(lookup).github_token
  const service = openService(lookup, 'github', {
    headers: { accept: 'application/vnd.github+json', ...(token && { authorization: `Bearer ${token}` }) },
    hints: { 401: '检查 web_services.github_token', 403: RATE_LIMIT_HINT, 429: RATE_LIMIT_HINT },
    restAfter,
  })
  const reply = await service.request(`/repos/${name}`, { tolerate: [404] })
  const repository = reply.status === 404 ? undefined : service.parse(reply.bytes.toString(), repositoryReply)
  // The operator's token may see more than the caller should.
  if (!repository || repository.private) throw new Failure('param', `GitHub 上没有公开仓库 ${name}`)

  // A huge repository refuses to list its contributors.
  const listed = <Row>(what: string, schema: z.ZodType<Row[]>) =>
    service
      .request(`/repos/${name}/${what}`, { query: { per_page: 5 }, tolerate: EMPTY })
      .then(({ status, bytes }) => (EMPTY.includes(status) ? [] : service.parse(bytes.toString(), schema)))
      .catch(() => undefined)
  const [commits, contributors] = await Promise.all([
    listed('commits', commitsReply),
    listed('contributors', contributorsReply),
  ])
  return {
    name: repository.full_name,
    description: repository.description,
    stars: repository.stargazers_count,
    forks: repository.forks_count,
    open_issues_and_prs: repository.open_issues_count,
    language: repository.language,
    license: repository.license?.name,
    archived: repository.archived || undefined,
    created: repository.created_at,
    last_push: repository.pushed_at,
    url: repository.html_url,
    top_contributors: contributors?.flatMap(({ login }) => login ?? []) ?? '没有取到',
    recent_commits:
      commits?.map(({ commit: { author, message } }) => ({
        time: author?.date,
        author: author?.name,
        message: shortened(message.split('\n')[0] ?? '', 80),
      })) ?? '没有取到',
  }
}
