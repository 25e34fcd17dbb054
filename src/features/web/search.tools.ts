import * as z from 'zod'
import { shortened } from '../../core/text.ts'
import { MINUTE } from '../../core/time.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { defineTool } from '../../runtime/tool.ts'
import type { Hit, Page } from './provider.ts'
import { webSearch as searchService } from './search/search.ts'

const PAGES_READ = 3
const EXCERPT_LENGTH = 1200

const query = z.string().trim().min(1).max(500)
const count = z.int().positive().optional()

export const webSearch = defineTool({
  name: 'web_search',
  category: 'search',
  description: '上网搜索，返回标题、网址和摘要；要正文再用 web_read',
  effect: 'read',
  role: 'member',
  traits: ['frequent', 'sends query'],
  needs: { unlessNull: 'web_search' },
  timeoutMs: 5 * MINUTE,
  input: z.object({
    query,
    count,
    fetchContent: z.boolean().optional().describe('顺便读前几条的正文'),
    engine: z.string().max(30).optional().describe('不用填'),
  }),
  unused: () => ({ engine: true }),
  aliases: { bing_search: {} },
  summary: '上网搜索',
  async run({ query, count, fetchContent }, context) {
    const hits = await context.use(searchService).search(query, { count, signal: context.signal })
    if (!fetchContent) return hits
    return Promise.all(hits.map((hit, index) => (index < PAGES_READ ? withContent(hit, context) : hit)))
  },
})

/** Reads as the caller, so that whatever switches `web_read` off holds here too. */
async function withContent(hit: Hit, { use, caller, signal }: ToolContext) {
  const content = await use(pipeline)
    .run('web_read', { url: hit.url }, caller, signal)
    .then(
      (page) => shortened((page as Page).text, EXCERPT_LENGTH),
      (failure) => shortened(String(failure).split('\n')[0] ?? '', 100),
    )
  return { ...hit, content }
}
