import * as z from 'zod'
import { Failure } from '../../core/failure.ts'
import { expectSuccess, http } from '../../net/http.ts'
import type { ToolContext } from '../../runtime/context.ts'
import { defineTool } from '../../runtime/tool.ts'
import { searchVideos, summariseVideo } from './sources/bilibili.ts'
import { describeRepository } from './sources/github.ts'

const VIDEOS_SHOWN = 5
const VIDEO_ID = /(?<![a-z\d])BV(1[a-z\d]{9})/i
const REPOSITORY = /(?:^|github\.com[/:])([a-z\d][\w-]*\/(?!\.+(?:[/?#\s]|$))[\w.-]+)/i

export const bilibiliSearch = defineTool({
  name: 'bilibili_search',
  category: 'bltools',
  description: '在 B 站搜视频，返回标题、UP 主和链接',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({ keyword: z.string().trim().min(1).max(100) }),
  summary: '在 B 站搜视频',
  run: async ({ keyword }, context) => (await searchVideos(context, keyword)).slice(0, VIDEOS_SHOWN),
})

export const bilibiliVideoSummary = defineTool({
  name: 'bilibili_video_summary',
  category: 'bltools',
  description: '读 B 站视频的简介、AI 总结和大纲',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({ bvid: z.string().trim().min(1).max(2000).describe('BV 号或视频链接') }),
  summary: '查一个 B 站视频',
  async run({ bvid }, context) {
    const link = await expanded(bvid, context)
    const id = VIDEO_ID.exec(link)?.[1]
    if (!id) throw new Failure('param', 'bvid 里没有 BV 号', { hint: '写成 BV1xx411c7mD 这样，或给出视频链接' })
    return summariseVideo(context, `BV${id}`, Number(/[?&]p=(\d+)/.exec(link)?.[1]) || 1)
  },
})

/** Where a short link in the text leads, or else the text. */
async function expanded(text: string, { use, signal }: ToolContext): Promise<string> {
  const shortLink = VIDEO_ID.test(text) ? undefined : /(https?:\/\/)?(b23\.tv\/\w+)/.exec(text)
  if (!shortLink) return text
  const url = `${shortLink[1] ?? 'https://'}${shortLink[2]}`
  const reply = await use(http).request(url, { redirect: 'manual', signal })
  return reply.headers.location ?? expectSuccess(reply).url
}

export const githubRepoInfo = defineTool({
  name: 'github_repo_info',
  category: 'bltools',
  description: '查 GitHub 仓库的简介、star 数、贡献者和最近的提交',
  effect: 'read',
  role: 'member',
  traits: ['sends query'],
  input: z.object({
    repo_url: z.string().trim().max(500).regex(REPOSITORY, '应为 GitHub 仓库的网址，或 用户名/仓库名'),
  }),
  summary: '查一个 GitHub 仓库',
  run: ({ repo_url }, context) =>
    describeRepository(context, (REPOSITORY.exec(repo_url)?.[1] ?? '').replace(/\.git$/, '')),
})
