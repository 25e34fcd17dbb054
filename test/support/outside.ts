import { SERVICES } from '../../src/features/lookups/settings.ts'
import type { Json } from './json.ts'
import { loopbackServer } from './loopback.ts'
import { picture, tone } from './media.ts'
import { modelServer } from './model-server.ts'
import { qqWebServer } from './qq.ts'
import { SERVICE_REPLIES } from './service-replies.ts'
import type { furnishedHost } from './sweep.ts'

const word = { word_info: { word_id: 7, wording: 'yyds', word_desc: '永远的神' } }

/** By the last part of a page's path. Any other page reports plain success. */
const QQ_PAGES: Record<string, Json> = {
  get_credit_level_info: { ec: 0, info: { uiGroupLevel: 5, group_name: '测试一群' } },
  GetDaySignedList: { response: { page: [{ infos: [] }] } },
  word_list: { retcode: 0, data: { word_list: [word], equip_info: word } },
  draw_lottery: { retcode: 0, data: { word_info: word } },
  emotion_cgi_publish_v6: { code: 0, t1_tid: 'abc' },
  emotion_cgi_msglist_v6: { code: 0, total: 0, msglist: [] },
}

/** Stand-ins for all that QQ tools need besides QQ's protocol: its web pages, picture and music services, and models. */
export async function outsideWorld() {
  const png = await picture()
  const pages = await qqWebServer(({ page = '' }) => QQ_PAGES[page] ?? { code: 0, retcode: 0, data: {} })
  const services = await loopbackServer(({ url = '' }, response) => {
    const reply = SERVICE_REPLIES[url.split('?')[0] ?? '']
    response.end(url.endsWith('.png') ? png : typeof reply === 'string' ? reply : JSON.stringify(reply ?? {}))
  })
  const model = await modelServer()
  const drawn = () => ({ body: { data: [{ b64_json: png.toString('base64') }] } })
  const video = () => ({ body: { id: 'job', status: 'completed' } })
  model.otherwise = '# 主题\n- 要点\n- 其次'
  Object.assign(model.endpoints, {
    '/v1/images/generations': drawn,
    '/v1/images/edits': drawn,
    '/v1/audio/speech': () => ({ body: Buffer.from(tone()) }),
    '/v1/videos': video,
    '/v1/videos/job': video,
    '/v1/videos/job/content': () => ({
      body: Buffer.from('\0\0\0\x18ftypmp42\0\0\0\0mp42isom\0\0\0\x08mdat', 'latin1'),
    }),
  })
  const roles = ['chat', 'vision', 'image', 'video', 'speech'].map((role) => [role, [`main/${role}`]])
  return {
    config: {
      ...pages.config,
      models: { providers: { main: model.provider() }, ...Object.fromEntries(roles) },
      web_services: {
        base_urls: Object.fromEntries(Object.keys(SERVICES).map((key) => [key, `${services.url}/${key}`])),
      },
    },
    /** Lets a host that was started with `config` reach them. */
    serve({ root, internet }: Awaited<ReturnType<typeof furnishedHost>>) {
      pages.serve(root)
      internet.names['site.test'] = ['11.0.0.1']
      internet.routes['11.0.0.1'] = services
      for (const { host, port } of [pages, services, model].map(({ url }) => new URL(url)))
        internet.routes[host] = { port: Number(port) }
    },
  }
}
