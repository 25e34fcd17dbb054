import * as z from 'zod'
import { optionalText } from '../../../net/optional-text.ts'
import type { WebProvider } from '../provider.ts'

export const jina: WebProvider = {
  name: 'jina',
  label: 'Jina Reader',
  baseUrl: 'https://r.jina.ai',

  async read(service, url) {
    const page = z.object({ title: optionalText, url: optionalText, content: z.string(), warning: optionalText })
    const ask = { json: { url }, headers: { 'x-retain-images': 'none' } }
    const { data } = await service.json('/', z.object({ data: page }), ask)
    // An error page or a CAPTCHA comes as an ordinary reply with a warning. So does a cached copy, which is fine.
    if (/returned error|captcha/i.test(data.warning)) throw service.failure(data.warning)
    return { url: data.url || url, title: data.title, text: data.content }
  },
}
