import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listedTools } from '../../src/doors/chat/turn/toolbox.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { testPanel } from '../panel/support.ts'
import { speaker, testApp } from '../support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OWNER, testChat } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { payer, using } from '../support/models.ts'
import { temporaryFolder } from '../support/temporary.ts'
import { llamaServer } from './server.ts'

const TEMPLATES = [
  'Qwen-Qwen2.5-7B-Instruct',
  'Qwen-Qwen3-0.6B',
  'Qwen3.5-4B',
  'GLM-4.7-Flash',
  'deepseek-ai-DeepSeek-V3.2',
  'deepseek-ai-DeepSeek-V4',
  'google-gemma-4-31B-it',
  'openai-gpt-oss-120b',
  'mistralai-Ministral-3-14B-Reasoning-2512',
  'MiniMax-M2',
  'moonshotai-Kimi-K2',
]
const MUTE = { name: 'mute_member', arguments: { user_id: MEMBER, duration: 600 } }

/** Mentions the bot once. Resolves to the turn, what the group was told, and the model's state afterwards. */
async function mentionThrough(models) {
  const { mention, traces, sentTo, api } = await testPanel({ config: { models, chat: { turn_seconds: 600 } } })
  mention(MEMBER, 'Hello')
  await expect.poll(() => traces.length, { timeout: 590_000 }).toBe(1)
  return { trace: traces[0], said: sentTo(GROUP), health: (await api.get('/status')).models[0] }
}

test('a mention is answered from a stream, with the usage that the server counted', async () => {
  const llama = await llamaServer()
  const { trace, said, health } = await mentionThrough(llama.settings({ max_tokens: 6, ignore_eos: true }))
  expect([said, health.state, trace.tokens.output]).toEqual([[expect.stringMatching(/.…（太长，没写完）$/s)], 'ok', 6])
  expect(llama.events()).toBeGreaterThan(3)
})

test('giving up stops the server from writing', async () => {
  const llama = await llamaServer()
  const isWriting = async () => (await llama.ask('/slots'))[0].is_processing
  const caller = new AbortController()
  const { llm } = using(llama.settings({ ignore_eos: true }))
  const answer = llm.ask({ text: 'Count to 9000.' }, { payer, signal: caller.signal }).catch(String)
  await expect.poll(llama.events).toBeGreaterThan(3)
  expect(await isWriting()).toBe(true)
  caller.abort(new Error('enough'))
  expect(await answer).toContain('enough')
  await expect.poll(isWriting, { timeout: 10_000 }).toBe(false)
})

test('a window that is too small is named as the cause', async () => {
  const { said, health } = await mentionThrough((await llamaServer({ window: 512 })).settings())
  expect(said).toEqual([expect.stringContaining('答不上来')])
  expect(health).toMatchObject({ state: 'failing', reason: expect.stringContaining('上下文放不下') })
})

test('a server that is still loading is named as the cause', async () => {
  // Opening a pipe that nobody writes to never ends.
  const model = join(temporaryFolder({}), 'endless.gguf')
  execFileSync('mkfifo', [model])
  const { said, health } = await mentionThrough((await llamaServer({ model, status: 503 })).settings())
  expect(said).toEqual([expect.stringContaining('答不上来')])
  expect(health).toMatchObject({ state: 'failing', reason: expect.stringContaining('还在加载') })
})

test("a forced call_tool keeps its nested arguments through the server's grammar", async () => {
  const llama = await llamaServer()
  const { account } = await testApp()
  const tools = listedTools(account.use(pipeline), speaker(MANAGER)).filter(({ name }) => name === 'call_tool')
  // So small a model can only copy, and the grammar lets prose come first, so it is shown a turn of nothing but this call.
  const order = { role: 'user', text: 'Mute him.' }
  const done = { role: 'assistant', text: '', calls: [{ id: 'a', ...toolCall('call_tool', MUTE), result: 'ok' }] }
  const { llm } = using(llama.settings({ tool_choice: 'required', parallel_tool_calls: false, max_tokens: 120 }))
  const { message } = await llm.reply('chat', { tools, messages: [order, done, done, done] }, { payer })
  expect(message.calls[0], message.text).toMatchObject({ name: 'call_tool', arguments: MUTE })
})

let recorded: Promise<object[]> | undefined

/** The requests of eight turns, two of them with a call. */
async function recordRequests() {
  const { ask, model } = await testChat()
  await ask(MEMBER, '你好呀')
  await ask(OTHER, '今天吃什么好')
  await ask(MANAGER, `把 ${MEMBER} 禁言十分钟`, [toolCall('call_tool', MUTE), '禁言了'])
  await ask(OWNER, '讲个笑话')
  await ask(OTHER, '群里有多少人', [toolCall('call_tool', { name: 'get_group_info', arguments: {} }), '不少'])
  await ask(MANAGER, '明天九点提醒我开会')
  await ask(OWNER, '刚才大家聊了什么')
  await ask(OTHER, '晚安')
  return model.requests.map(({ body }) => body)
}

function sharedStart(a: string, b: string): number {
  let length = 0
  while (length < a.length && a[length] === b[length]) length++
  return length
}

test.each(TEMPLATES)('requests render under %s, and mostly repeat the one before', async (template) => {
  recorded ??= recordRequests()
  const llama = await llamaServer({ template, window: 512 })
  const prompts: string[] = []
  for (const body of await recorded) {
    const rendered = await llama.ask('/apply-template', body)
    expect(rendered).toEqual({ prompt: expect.stringContaining('你在 QQ 里聊天') })
    prompts.push(rendered.prompt)
  }
  const later = prompts.slice(1)
  const repeated = later.reduce((sum, prompt, index) => sum + sharedStart(prompt, prompts[index]), 0)
  const share = repeated / later.join('').length
  console.log(`${template}: ${(share * 100).toFixed(1)}% of the characters repeat`)
  expect(share).toBeGreaterThan(0.85)
})
