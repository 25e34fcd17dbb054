import { NO_THINKING } from '../options.ts'
import type { Protocol } from '../protocol.ts'
import { openai } from './openai.ts'

export const deepseek: Protocol = {
  ...openai,
  name: 'deepseek',
  baseUrl: 'https://api.deepseek.com/v1',
  presets: [
    { name: 'deepseek', label: 'DeepSeek', model: 'deepseek-flash', options: NO_THINKING.type, isSuggested: true },
  ],
}
