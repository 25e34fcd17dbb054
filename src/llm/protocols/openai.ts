import { NO_THINKING } from '../options.ts'
import type { Protocol } from '../protocol.ts'

export const openai: Protocol = {
  name: 'openai',
  baseUrl: 'https://api.openai.com/v1',
  presets: [
    { name: 'openai', label: 'OpenAI', model: 'gpt-5.4-mini', options: NO_THINKING.effort },
    {
      name: 'qwen',
      label: '通义千问',
      base_url: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
      model: 'qwen-plus',
      options: NO_THINKING.flag,
    },
    {
      name: 'kimi',
      label: 'Kimi',
      base_url: 'https://api.moonshot.cn/v1',
      model: 'kimi-k2.6',
      options: NO_THINKING.type,
    },
    {
      name: 'glm',
      label: '智谱 GLM',
      base_url: 'https://open.bigmodel.cn/api/paas/v4',
      model: 'glm-4.6',
      options: NO_THINKING.type,
    },
    {
      name: 'siliconflow',
      label: '硅基流动',
      base_url: 'https://api.siliconflow.cn/v1',
      model: 'deepseek-ai/DeepSeek-V3.2',
      options: NO_THINKING.flag,
    },
    {
      name: 'ollama',
      label: 'Ollama',
      base_url: 'http://127.0.0.1:11434/v1',
      model: 'qwen3:8b',
      options: NO_THINKING.effort,
    },
    { name: 'custom', label: '其他兼容 OpenAI 的服务', base_url: '', model: '' },
  ],
  hasMediaPaths: true,
  connect: async (connection, http) => (await import('./openai-model.ts')).connectOpenAi(connection, http),
}
