import { isRecord } from '../core/json-schema.ts'
import type { Attachment } from './messages.ts'
import { callEndpoint } from './openai-endpoint.ts'
import type { Connection } from './protocol.ts'
import { isRejection, missingFrom } from './refusal.ts'

export interface Speech {
  text: string
  voice?: string
  speed?: number
}

export async function speechToText(connection: Connection, send: typeof fetch, audio: Attachment): Promise<string> {
  const form = new FormData()
  form.set('model', connection.model)
  form.set('response_format', 'json')
  const name = audio.mediaType.includes('wav') ? 'audio.wav' : 'audio.mp3'
  form.set('file', new Blob([new Uint8Array(audio.bytes)], { type: audio.mediaType }), name)
  const body: unknown = await (await callEndpoint(connection, send, 'audio/transcriptions', form)).json()
  if (!isRecord(body) || typeof body.text !== 'string') throw missingFrom(body, '转写结果')
  return body.text.trim()
}

export function textToSpeech(connection: Connection, send: typeof fetch, speech: Speech): Promise<Attachment> {
  const { text: input, voice, speed } = speech
  const speakAs = async (response_format: string, mediaType: string) => {
    const body = { model: connection.model, input, voice, speed, response_format }
    const bytes = Buffer.from(await (await callEndpoint(connection, send, 'audio/speech', body)).arrayBuffer())
    if (bytes.length === 0 || bytes.toString('latin1', 0, 1) === '{') throw missingFrom(String(bytes), '音频')
    return { bytes, mediaType }
  }
  // GLM makes no MP3.
  return speakAs('mp3', 'audio/mpeg').catch((error: unknown) => {
    if (!isRejection(error)) throw error
    return speakAs('wav', 'audio/wav')
  })
}
