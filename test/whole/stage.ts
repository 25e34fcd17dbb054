import { SERVICES } from '../../src/features/lookups/settings.ts'
import { speaker } from '../support/app.ts'
import { catalog } from '../support/catalog.ts'
import { loopbackServer } from '../support/loopback.ts'
import { picture } from '../support/media.ts'
import { modelServer } from '../support/model-server.ts'
import { PIXEL, qqWebServer } from '../support/qq.ts'
import { SERVICE_REPLIES } from '../support/service-replies.ts'
import { furnishedHost } from '../support/sweep.ts'
import { PAGE, VIDEO } from './samples.ts'

const bytesOf = (inline) => Buffer.from(inline.slice('base64://'.length), 'base64')
const word = { word_info: { word_id: 7, wording: 'yyds' } }
const QQ_PAGES = {
  get_credit_level_info: { ec: 0, info: { uiGroupLevel: 5 } },
  emotion_cgi_msglist_v6: { code: 0, total: 0 },
  GetDaySignedList: { response: { page: [] } },
}
const ANY_QQ_PAGE = { retcode: 0, data: { speakRank: [], msgCount: 1, word_list: [word], ...word } }

const FILES = {
  ...Object.fromEntries(['notes', 'moving', 'old', 'drawer/a'].map((name) => [`data/files/${name}.txt`, '内容'])),
  'data/skills/report/SKILL.md': '---\ndescription: 写周报\n---\n先读聊天记录。',
  'data/knowledge/rules.md': '# 群规\n\n不许发广告。',
  'data/personas/default/stickers/开心.gif': bytesOf(PIXEL),
}

/** Every outside service, a search engine, and `site.test` with a page and pictures. */
async function internetServer(png) {
  const feed = `<rss><channel><item><title>测试</title><link>${PAGE}</link><description>测试</description></item></channel></rss>`
  return loopbackServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://any')
    const route = { ...SERVICE_REPLIES, '/search': feed, '/page': '<title>标题</title><p>这是正文。</p>' }[pathname]
    const reply = typeof route === 'function' ? route({ query: Object.fromEntries(searchParams) }) : route
    if (pathname.endsWith('.png')) response.end(png)
    else if (typeof reply === 'string') response.setHeader('content-type', 'text/html; charset=utf-8').end(reply)
    else response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply))
  })
}

async function studio(png) {
  const model = await modelServer()
  Object.assign(model.endpoints, {
    '/v1/images/generations': () => ({ body: { data: [{ b64_json: png.toString('base64') }] } }),
    '/v1/images/edits': () => ({ body: { data: [{ b64_json: png.toString('base64') }] } }),
    '/v1/videos': () => ({ body: { id: 'job', status: 'completed' } }),
    '/v1/videos/job/content': () => ({ body: bytesOf(VIDEO) }),
  })
  model.otherwise = '# 主题\n- 一\n- 二'
  const scripted = ['main/scripted']
  return { url: model.url, models: { ...model.settings(), vision: scripted, image: scripted, video: scripted } }
}

/** A host on which every tool is unlocked and has something to act on. */
export async function stage(dialect) {
  const png = await picture()
  const web = await internetServer(png)
  const qqWeb = await qqWebServer(({ page }) => QQ_PAGES[page] ?? ANY_QQ_PAGE)
  const model = await studio(png)
  const base_urls = Object.fromEntries(Object.keys(SERVICES).map((key) => [key, `${web.url}/${key}`]))
  const host = await furnishedHost(dialect, {
    files: FILES,
    config: {
      ...qqWeb.config,
      builtinTools: {
        unlock: catalog.entries.filter(({ traits }) => traits.includes('locked')).map(({ name }) => name),
      },
      models: model.models,
      web_search: { fallback: [], base_urls: { bing_rss: web.url } },
      web_services: { base_urls },
    },
  })
  const { internet, root, run, fixtures, sim } = host
  sim.world.media.texts.set(fixtures.voice.segments[0].data.file, '你好')
  sim.world.media.fileIds.set('sent-in-private', fixtures.picture.segments[0].data.file)
  qqWeb.serve(root)
  internet.names['site.test'] = ['11.0.0.1']
  internet.routes['11.0.0.1'] = web
  for (const { host, port } of [web, qqWeb, model].map(({ url }) => new URL(url))) internet.routes[host] = { port }

  const owner = (message = fixtures.text) => speaker(20001, { message })
  await run('save_user_memory', { content: '喜欢火锅' }, owner())
  await run('memory', { action: 'write', path: '饮食.md', content: '爱吃火锅' }, owner())
  for (const name of ['团子', '小鱼干']) await run('kg_save_entity', { name, type: 'thing' }, owner())
  await run('kg_save_relation', { from_entity: 'e1', to_entity: 'e2', relation_type: '爱吃' }, owner())
  for (const message of ['一', '二', '三']) await run('set_reminder', { time: '1小时后', message }, owner())
  return { ...host, owner }
}
