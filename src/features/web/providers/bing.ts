import { BLOCKED, type WebProvider } from '../provider.ts'

export const bing: WebProvider = {
  name: 'bing_rss',
  label: 'Bing',
  baseUrl: 'https://www.bing.com',
  suffix: /\/search$/,
  isKeyless: true,
  headers: () => ({ 'accept-language': 'zh-CN,zh;q=0.9,en;q=0.8' }),

  async search(service, query) {
    const { parseMarkup, select, textOf } = await import('../../../net/markup.ts')
    const xml = await service.text('/search', { query: { q: query, format: 'rss' } })
    const [channel] = select(select(parseMarkup(xml, { xmlMode: true }), 'rss')[0], 'channel')
    if (!channel) throw service.failure(BLOCKED)
    return select(channel, 'item').map((item) => {
      const field = (name: string) => textOf(select(item, name)[0])
      // pubDate is when Bing last crawled the page, which would pass for its age.
      return { title: field('title'), url: field('link'), snippet: field('description'), date: '' }
    })
  },
}
