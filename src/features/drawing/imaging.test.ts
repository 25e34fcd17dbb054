import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import { GROUP, MEMBER, OTHER, testChat } from '../../../test/support/chat.ts'
import {
  animation,
  carrying,
  fileServer,
  hasFfmpeg,
  inline,
  mediaApp,
  mediaHost,
  picture,
} from '../../../test/support/media.ts'
import { modelServer, toolCall } from '../../../test/support/model-server.ts'
import { temporaryFolder } from '../../../test/support/temporary.ts'

const png = await picture()
const base64 = png.toString('base64')
const mp4 = Buffer.from('\0\0\0\x18ftypmp42\0\0\0\0mp42isom\0\0\0\x08mdat', 'latin1')
const drawn = { body: { data: [{ b64_json: base64 }] } }
const chatReply = (message, finish_reason) => () => ({ body: { choices: [{ message, finish_reason }] } })

async function studio(config = {}, start = mediaApp) {
  const model = await modelServer()
  const models = { providers: { main: model.provider() }, image: ['main/i'], video: ['main/v'], vision: ['main/e'] }
  return { model, served: model.endpoints, ...(await start({ config: { models, ...config } })) }
}

test('a picture is sent in a chat, returned outside one, and counts against the quota', async () => {
  const { served, run, text, lastSent, sim } = await studio({ imaging: { daily_images_per_user: 2 } })
  served['/v1/images/generations'] = () => drawn
  expect((await run('generate_image', { prompt: '猫' })).images[0].bytes).toEqual(png)
  expect((await run('generate_image', { prompt: '猫', auto_send: false }, speaker(MEMBER))).images).toHaveLength(1)
  expect(sim.sent).toEqual([])
  await run('generate_image', { prompt: '猫' }, speaker(MEMBER))
  await expect.poll(() => sim.sent.length).toBe(1)
  expect(lastSent().bytes).toEqual(png)
  expect(await text('generate_image', { prompt: '猫' }, speaker(MEMBER))).toContain('[失败:limit]')
  expect((await run('get_image_gen_status', {}, speaker(OTHER))).image.left_today).toBe(2)
})

test('chat-shaped models are found out, wherever they put the picture', async () => {
  const { served, run, text } = await studio()
  const { url } = await fileServer({ '/a.png': png })
  const data = `data:image/png;base64,${base64}`
  for (const message of [
    { content: `进度见 ${url}/task\n![图](${url}/a.png)\n完成` },
    { content: `画好了：${url}/a.png。` },
    { content: `![image](${data})` },
    { content: null, images: [{ type: 'image_url', image_url: { url: data } }] },
    { content: [{ type: 'image_url', image_url: { url: data } }] },
  ]) {
    served['/v1/chat/completions'] = chatReply(message)
    expect((await run('generate_image', { prompt: '猫' })).images.map(({ bytes }) => bytes)).toEqual([png])
  }
  served['/v1/chat/completions'] = chatReply({ content: '这个我不能画' })
  expect(await text('generate_image', { prompt: '猫' })).toMatch(/^\[失败:service].*不能画/)
  served['/v1/chat/completions'] = chatReply({ content: `![image](${data.slice(0, -20)}` }, 'length')
  expect(await text('generate_image', { prompt: '猫' })).toMatch(/^\[失败:service].*长度上限/)
})

test('a link in a reply meets the address guard', async () => {
  const { served, text } = await studio({ network: {} })
  const { url, hits } = await fileServer({ '/a.png': png })
  served['/v1/images/generations'] = () => ({ body: { data: [{ url: `${url}/a.png` }] } })
  expect(await text('generate_image', { prompt: '猫' })).toContain('[失败:denied]')
  expect(hits).toEqual([])
})

test('edits and presets upload the picture at hand', async () => {
  const remote = await fileServer({ '/p': JSON.stringify([{ keywords: ['油画'], prompt: '厚涂' }]) })
  const { served, run, text, hear } = await studio({ imaging: { preset_urls: [`${remote.url}/p`] } }, mediaHost)
  const uploads = []
  served['/v1/images/edits'] = ({ bytes }) => uploads.push(bytes) && drawn
  expect(await text('use_image_preset', { keyword: '手办化' })).toContain('需要一张原图')
  expect(await text('use_image_preset', { keyword: '没有这种' })).toContain('[失败:param]')
  await run('ai_image_edit', { prompt: '加顶帽子', image_url: inline(png) })
  await run('use_image_preset', { keyword: '油画', image_urls: [inline(png)] })
  await hear([carrying('image', png)])
  await run('use_image_preset', { keyword: 'ｑ版', auto_send: false }, speaker(MEMBER))
  for (const [index, words] of ['加顶帽子', '厚涂', '二头身'].entries()) {
    expect([uploads[index].includes(words), uploads[index].includes(png)]).toEqual([true, true])
  }
  expect((await run('list_image_presets', { source: 'remote' })).total).toBe(1)
})

test('an animation is redrawn from its first frame, not from a sheet of them', async () => {
  const { served, run } = await studio()
  const uploads = []
  served['/v1/images/edits'] = ({ bytes }) => uploads.push(bytes) && drawn
  await run('ai_image_edit', { prompt: '加顶帽子', image_url: inline(await animation()) })
  const upload = uploads[0].subarray(uploads[0].indexOf('\r\n\r\n', uploads[0].indexOf('Content-Type: image/')) + 4)
  expect(await sharp(upload).metadata()).toMatchObject({ width: 40, height: 40 })
})

test('a job that never starts costs no quota', async () => {
  const { run, text } = await studio()
  for (const args of [
    { keyword: '手办画' },
    { keyword: '手办化' },
    { keyword: '手办化', image_urls: [inline('文字')] },
  ]) {
    expect(await text('use_image_preset', args, speaker(MEMBER))).toContain('[失败:param]')
  }
  expect((await run('get_image_gen_status', {}, speaker(MEMBER))).image.left_today).toBe(20)
})

test('slow jobs hold up nobody, and send their result or their failure later', async () => {
  const { model, ask, sim, sentTo, until } = await testChat({ config: { models: { image: ['main/i'] } } })
  const waiting = []
  model.endpoints['/v1/images/generations'] = () => new Promise((resolve) => waiting.push(resolve))
  await ask(MEMBER, '画只猫', [toolCall('generate_image', { prompt: '猫' }), '在画了'])
  await ask(OTHER, '画只狗', [toolCall('generate_image', { prompt: '狗' }), '也在画了'])
  expect(sentTo(GROUP)).toEqual(['在画了', '也在画了'])
  waiting[0](drawn)
  await until(() => sim.sent.at(-1).segments[0].type === 'image')
  waiting[1]({ status: 400, body: { error: 'moderation' } })
  await until(() => sentTo(GROUP).at(-1).includes('没能做出来'))
}, 20_000)

test('a turn that waits for its picture lets others go first', async () => {
  const { model, ask, mention, sentTo, until } = await testChat({ config: { models: { image: ['main/i'] } } })
  let finish = null
  model.endpoints['/v1/images/generations'] = () =>
    new Promise((resolve) => {
      finish = resolve
    })
  model.script(toolCall('generate_image', { prompt: '猫', auto_send: false }))
  mention(MEMBER, '画只猫')
  await until(() => finish)
  await ask(OTHER, '在吗', ['在'])
  finish(drawn)
  await until(() => sentTo(GROUP).length === 2)
  expect(sentTo(GROUP)).toEqual(['在', '好的'])
})

test('a video is ordered once, however its polls go', async () => {
  const { served, run, text, home, sim, lastSent } = await studio()
  const polls = [{ status: 502, body: 'down' }]
  let orders = 0
  served['/v1/videos'] = () => ({ body: { id: 'j', status: ++orders === 3 ? 'failed' : 'queued', error: '违规' } })
  served['/v1/videos/j'] = () => polls.shift() ?? { body: { id: 'j', status: 'completed' } }
  served['/v1/videos/j/content'] = () => ({ body: mp4 })
  const { file } = await run('generate_video', { prompt: '海浪' })
  expect([orders, readFileSync(join(home, 'data/files', file))]).toEqual([1, mp4])
  await run('generate_video', { prompt: '海浪' }, speaker(MEMBER))
  await expect.poll(() => sim.sent.length).toBe(1)
  expect(lastSent().bytes).toEqual(mp4)
  expect(await text('generate_video', { prompt: '海浪' })).toContain('违规')
  polls.push({ body: { error: { code: 404, message: '任务不存在' } } })
  expect(await text('generate_video', { prompt: '海浪' })).toContain('任务不存在')
})

test('without ffmpeg, a video goes to the model whole', async () => {
  const { served, run } = await studio({ media: { ffmpeg: join(temporaryFolder(), 'absent') } })
  served['/v1/chat/completions'] = ({ bytes }) => chatReply({ content: String(bytes.includes('"video_url"')) })()
  expect(await run('video_analysis', { video_url: inline(mp4) })).toEqual({ analysis: 'true' })
  served['/v1/chat/completions'] = chatReply({ content: '<think>看看</think>一只' }, 'length')
  expect(await run('video_analysis', { video_url: inline(mp4) })).toEqual({ analysis: '一只…（太长，没写完）' })
  served['/v1/chat/completions'] = chatReply({ content: '一只' }, 'sensitive')
  await expect(run('video_analysis', { video_url: inline(mp4) })).rejects.toThrow('拦下')
})

test.runIf(hasFfmpeg())('with it, any vision model is shown frames', async () => {
  const { model, run } = await studio()
  const clip = join(temporaryFolder(), 'clip.mp4')
  execFileSync('ffmpeg', ['-v', 'fatal', '-f', 'lavfi', '-i', 'testsrc=duration=2:size=64x48', '-c:v', 'mpeg4', clip])
  expect((await run('video_analysis', { video_url: inline(readFileSync(clip)) })).basis).toContain('2 帧')
  expect(model.requests[0].raw.match(/data:image\/jpeg/g)).toHaveLength(2)
})

test('a slow picture that QQ refuses is said to be made, but not sent', async () => {
  const { model, ask, sim, sentTo, until } = await testChat({ config: { models: { image: ['main/i'] } } })
  const waiting = []
  model.endpoints['/v1/images/generations'] = () => new Promise((resolve) => waiting.push(resolve))
  await ask(MEMBER, '画只猫', [toolCall('generate_image', { prompt: '猫' }), '在画了'])
  sim.inject({ action: 'send_group_msg', fault: { type: 'refuse', retcode: 1200, wording: '图片违规' } })
  waiting[0](drawn)
  await until(() => sentTo(GROUP).length > 1)
  expect(sentTo(GROUP)[1]).toContain('你要的图片做好了，但没能发出来。')
}, 20_000)
