import { expect, test } from 'vitest'
import { TOKEN, testPanel } from '../../../test/panel/support.ts'
import { picture } from '../../../test/support/media.ts'

test('a sticker is saved by what it really is', async () => {
  const { api, url } = await testPanel()
  const stickers = { persona: 'default' }
  const base64 = (content) => Buffer.from(content).toString('base64')
  await api.post('/stickers', { ...stickers, name: '开心.jpg', base64: base64(await picture('png')) })
  await expect(api.post('/stickers', { ...stickers, name: 'a.png', base64: base64('<svg/>') })).rejects.toThrow('不是')
  expect(await api.get('/stickers', stickers)).toMatchObject([{ name: '开心.png', label: '开心' }])
  const image = await fetch(`${url}/api/stickers/image?name=开心.png`, {
    headers: { authorization: `Bearer ${TOKEN}` },
  })
  expect(image.headers.get('content-type')).toBe('image/png')
})
