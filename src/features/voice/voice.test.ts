import { execFileSync } from 'node:child_process'
import { decode, encode } from 'silk-wasm'
import { describe, expect, test } from 'vitest'
import { speaker } from '../../../test/support/app.ts'
import {
  carrying,
  DIALECTS,
  fileServer,
  hasFfmpeg,
  inline,
  mediaApp,
  mediaHost,
  tone,
} from '../../../test/support/media.ts'
import { modelServer } from '../../../test/support/model-server.ts'

const wav = tone()
const silk = Buffer.from((await encode(wav, 0)).data)
/** Fifty frames of 20 ms. */
const amr = Buffer.concat([
  Buffer.from('#!AMR\n'),
  ...Array(50).fill(Buffer.concat([Buffer.of(0x3c), Buffer.alloc(31)])),
])
const NO_FFMPEG = { ffmpeg: 'no-such-ffmpeg' }
const canRunFfmpeg = hasFfmpeg()
const member = () => speaker(20004)

/** The frequency of a second of 16-bit sound, from how often it crosses zero. */
function pitchOf(bytes) {
  const samples = new Int16Array(Uint8Array.from(bytes).buffer).subarray(6000, 18_000)
  return samples.filter((sample, index) => index > 0 && sample >= 0 !== samples[index - 1] >= 0).length
}

async function withModels({ config, ...options } = {}) {
  const model = await modelServer()
  const heard = []
  model.endpoints['/v1/audio/transcriptions'] = ({ bytes }) => {
    heard.push(bytes)
    return { body: { text: '模型听到的' } }
  }
  model.endpoints['/v1/audio/speech'] = ({ bytes }) => {
    heard.push(JSON.parse(bytes))
    return { body: wav }
  }
  const models = { providers: { main: model.provider() }, transcribe: ['main/ears'], speech: ['main/mouth'] }
  return { heard, ...(await mediaHost({ ...options, config: { models, ...config } })) }
}

describe.each(DIALECTS)('on %s', (dialect) => {
  const isMaintained = ['snowluma', 'napcat', 'llonebot'].includes(dialect)

  test('a voice is sent as bytes, as SILK where the implementation cannot convert', async () => {
    const { hear, run, lastSent } = await mediaHost({ dialect, config: { media: NO_FFMPEG } })
    const { id: quoted } = await hear('说句话')
    await run('send_voice_reply', { base64: wav.toString('base64'), reply_to: quoted }, member())
    const { segments, bytes } = lastSent()
    expect(segments.map(({ type }) => type)).toEqual(['reply', 'record'])
    expect(pitchOf(isMaintained ? bytes.subarray(44) : (await decode(bytes, 24_000)).data)).toBeCloseTo(440, -1)
  })

  test('QQ transcribes where it can, and the model hears SILK as WAV elsewhere', async () => {
    const { sim, run, hear, heard } = await withModels({ dialect, config: { media: NO_FFMPEG } })
    const { id, segments } = await hear([carrying('record', silk)])
    sim.world.media.texts.set(segments[0].data.file, 'QQ 听到的')
    const result = { message_id: id, text: isMaintained ? 'QQ 听到的' : '模型听到的' }
    expect(await run('transcribe', { message: id }, member())).toEqual(result)
    expect(await run('voice_to_text', {}, member())).toEqual(result)
    expect(heard.map((form) => form.includes('WAVEfmt'))).toEqual(isMaintained ? [] : [true])

    expect(await run('parse_voice', {}, member())).toMatchObject({ voices: [{ file: segments[0].data.file }] })
    expect(await run('get_voice_info', { message_id: id })).toMatchObject({
      format: 'silk',
      seconds: 1,
      size: silk.length,
    })
    const { audio } = await run('download_voice', { file_id: segments[0].data.file, out_format: 'wav' }, member())
    expect(audio.bytes.length).toBeGreaterThan(1000)
  })

  test('AI voices speak as far as the implementation has them', async () => {
    const { sim, run, text } = await mediaApp({ dialect })
    const line = { text: '大家好', character: '播音员' }
    for (const name of ['set_ai_voice_chat', 'get_ai_voice_status']) {
      expect(await text(name, { group_id: 300001 })).toMatch(/^\[失败:unsupported\].*\n怎么办/)
    }
    if (dialect === 'go-cqhttp') {
      expect(await text('send_ai_voice', line, member())).toMatch(/^\[失败:unsupported\].*\n怎么办.*send_tts/)
      await run('send_tts', { text: '大家好' }, member())
      return expect(sim.sent[0].segments).toEqual([{ type: 'tts', data: { text: '大家好' } }])
    }
    expect((await run('get_ai_voice_characters')).map(({ name }) => name)).toEqual(['小朋友', '播音员'])
    expect((await run('get_tts_speakers')).in_groups).toHaveLength(2)
    await run('send_ai_voice', line, member())
    expect(await run('send_tts', { text: '你好', noise_scale: 1 }, member())).toEqual({
      by: 'QQ AI 声聊（小朋友）',
      ignored: 'noise_scale',
    })
    expect(sim.received('send_group_ai_record')).toEqual([
      { group_id: 300001, character: 'sim-voice-anchor', text: '大家好' },
      { group_id: 300001, character: 'sim-voice-child', text: '你好' },
    ])
    expect(await text('send_ai_voice', { ...line, character: '谁' }, member())).toContain('可用的有：小朋友、播音员')
    expect(await text('get_ai_record', line, member())).toMatch(
      dialect === 'llonebot' ? /^\[失败:unsupported\]/ : /^url: http/,
    )
  })
})

test('private words are never spoken in a group that nobody named', async () => {
  const { sim, run, text } = await mediaApp()
  const line = { user_id: 20003, text: '悄悄话', character: 'sim-voice-child' }
  expect(await text('send_private_ai_record', line)).toMatch(/^\[失败:param\] group_id/)
  expect(await text('send_tts', { text: '悄悄话', user_id: 20003 })).toMatch(/^\[失败:unsupported\].*\n.*models.speech/)
  expect(sim.sent).toEqual([])
  expect(await run('send_private_ai_record', { ...line, group_id: 300003 })).toMatchObject({
    also_heard_in_group: 300003,
  })
  expect(sim.sent.at(-1)).toMatchObject({ chat: { type: 'private', id: 20003 }, segments: [{ type: 'record' }] })
})

test('the speech model speaks in private, in its own voices, and when QQ refuses', async () => {
  const { sim, run, heard, lastSent } = await withModels()
  await run('send_tts', { text: '你好', user_id: 20003, length_scale: 2 })
  expect(lastSent()).toMatchObject({ chat: { type: 'private' }, bytes: wav })
  await run('send_tts', { text: '你好', speaker: 'nova' }, member())
  sim.inject({ action: 'send_group_ai_record', fault: { type: 'refuse', retcode: 100, wording: 'No voice data' } })
  expect(await run('send_tts', { text: '你好' }, member())).toMatchObject({ by: '语音合成模型' })
  expect(heard).toMatchObject([{ input: '你好', speed: 0.5 }, { voice: 'nova' }, { voice: 'alloy' }])
})

test('with neither QQ nor a model, transcription says what to configure', async () => {
  const { text, hear } = await mediaHost({ dialect: 'lagrange' })
  const { id } = await hear([carrying('record', silk)])
  expect(await text('transcribe', { message: id })).toMatch(/^\[失败:unsupported\].*\n.*models.transcribe/)
})

test('clip.wav is known by its bytes: SILK is converted, and for AMR the missing converter is named', async () => {
  const { url } = await fileServer({ '/silk/clip.wav': silk, '/amr/clip.wav': amr })
  const { run, text, hear, heard } = await withModels({ config: { media: NO_FFMPEG } })
  const { audio } = await run('download_voice', { url: `${url}/silk/clip.wav` })
  expect(audio.mimeType).toBe('audio/wav')
  expect(pitchOf(audio.bytes.subarray(44))).toBeCloseTo(440, -1)
  expect(await text('download_voice', { url: `${url}/amr/clip.wav` })).toMatch(
    /^\[失败:unsupported\] 转换 amr 音频需要 ffmpeg/,
  )

  const { id } = await hear([{ type: 'record', data: { file: 'clip.wav', url: `${url}/amr/clip.wav` } }])
  expect(await text('transcribe', { message: id })).toContain('需要 ffmpeg')
  expect(heard).toEqual([])
  expect(await run('list_voice_formats')).toMatchObject({ formats: ['silk', 'wav'] })
  expect(await text('convert_voice', { file: inline(Buffer.from('\x02#!SILK_V3\xff\xff')) })).toMatch(
    /^\[失败:(param|limit)\]/,
  )
})

test.skipIf(!canRunFfmpeg)('with ffmpeg, AMR is transcribed and SILK survives a trip through MP3 and M4A', async () => {
  const { run, hear, heard } = await withModels()
  const { id } = await hear([carrying('record', amr)])
  expect(await run('transcribe', { message: id })).toMatchObject({ text: '模型听到的' })
  expect(heard[0].includes('WAVEfmt')).toBe(true)

  let bytes = silk
  for (const out_format of ['mp3', 'm4a', 'silk'])
    bytes = (await run('convert_voice', { file: inline(bytes), out_format })).audio.bytes
  expect(pitchOf((await decode(bytes, 24_000)).data)).toBeCloseTo(440, -1)
})

test.skipIf(!canRunFfmpeg)('the sound is taken from any video whose frames can be', async () => {
  const { run } = await mediaApp()
  const avi = execFileSync('ffmpeg', ['-v', 'fatal', '-i', '-', '-c:a', 'copy', '-f', 'avi', '-'], { input: wav })
  expect(pitchOf((await run('convert_voice', { file: inline(avi) })).audio.bytes.subarray(44))).toBeCloseTo(440, -1)
})

test('a clip that comes back unconverted is labelled by its bytes', async () => {
  const { run, hear } = await mediaHost({ dialect: 'llonebot' })
  const { file } = (await hear([carrying('record', silk)])).segments[0].data
  expect((await run('get_record', { file })).audio.mimeType).toBe('audio/silk')
})

test('a quote must be in the chat that is spoken to', async () => {
  const { sim, text } = await mediaApp()
  const reply_to = sim.say({ groupId: 300002, userId: 20003, message: '别处' })
  expect(await text('send_voice', { file: inline(wav), reply_to }, member())).toMatch(/^\[失败:denied\]/)
  expect(await text('send_voice', { file: inline(wav), reply_to, group_id: 300001 })).toMatch(/^\[失败:param\]/)
  expect(sim.sent).toEqual([])
})
