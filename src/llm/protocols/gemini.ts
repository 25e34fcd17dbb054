import { NO_THINKING } from '../options.ts'
import type { Protocol } from '../protocol.ts'

export const gemini: Protocol = {
  name: 'gemini',
  aliases: ['google'],
  baseUrl: 'https://generativelanguage.googleapis.com',
  version: 'v1beta',
  presets: [{ name: 'gemini', label: 'Gemini', model: 'gemini-flash-latest', options: NO_THINKING.gemini }],
  takesRecordings: true,
  schemaDialect: 'gemini',
  connect: async (connection, http) => (await import('./gemini-model.ts')).connectGemini(connection, http),
}
