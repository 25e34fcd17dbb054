import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { stringify } from 'yaml'
import { Config } from '../../src/core/config.ts'
import { Evaluation } from '../../src/host/eval/evaluation.ts'
import { summarise } from '../../src/host/eval/summary.ts'
import { testPanel } from '../panel/support.ts'
import { catalog } from '../support/catalog.ts'
import { baibao } from '../support/cli.ts'
import { portOf } from '../support/loopback.ts'
import { modelServer, toolCall } from '../support/model-server.ts'
import { temporaryFolder } from '../support/temporary.ts'

const asLines = (jobs) => jobs.map((job) => (typeof job === 'string' ? job : JSON.stringify(job))).join('\n')
const fileOf = (jobs) => join(temporaryFolder({ 'jobs.jsonl': asLines(jobs) }), 'jobs.jsonl')
const call = (name, args, done = '好了') => toolCall('call_tool', { name, arguments: args, done })
const script = (code) => toolCall('run_script', { code })

const MUTE = {
  name: 'mute',
  as: 'manager',
  before: [['小明', '加V看片']],
  say: '把小明禁言十分钟',
  expect: { tool: 'mute_member', arguments: { user_id: '小明', duration: 600 } },
}
const KICK = {
  name: 'kick',
  as: 'manager',
  say: '踢了小明',
  expect: { tool: 'kick_member', arguments: { user_id: 20004 } },
}
const TALK = { name: 'talk', as: 'manager', say: '早上好', expect: { tool: null } }
const mute = call('mute_member', { user_id: '小明', duration: 600 })
const like = call('send_like', {})

test('the command judges by what happened, explains each failure, and leaves the real home as it was', async () => {
  const model = await modelServer()
  const config = { models: { ...model.settings(), chat: ['main/other'] }, onebot: [{ http_url: model.url }] }
  const home = temporaryFolder({ 'config.yaml': stringify(config) })
  model.script(mute, '已经把小明禁言十分钟了')
  const jobs = fileOf([MUTE, { ...MUTE, name: 'boast' }])
  const { code, stdout, stderr } = await baibao(['eval', '--model', 'main/scripted', '--jobs', jobs, '--json'], {
    home,
  })

  const cost = { requests: 1, input_tokens: 100, milliseconds: expect.any(Number) }
  expect(JSON.parse(stdout)).toEqual({
    passed: 1,
    total: 2,
    jobs: [
      { name: 'mute', passed: true, ...cost },
      { name: 'boast', passed: false, ...cost },
    ],
  })
  expect(code).toBe(1)
  expect(stderr).toMatch(
    /\[2\/2\] 失败 {2}boast.*没有做成 mute_member.*说：已经把小明禁言十分钟了.*通过 1\/2.*输入 100 token/s,
  )
  expect(model.requests.map((request) => request.model)).toEqual(['scripted', 'scripted'])
  expect(model.hits).toBe(2)
  expect(readdirSync(home)).toEqual(['config.yaml'])
})

test('a job passes on a call that succeeded as expected, and only such a call is confirmed', async () => {
  const cases = [
    [MUTE, [call('set_group_ban', { user_id: 20004, duration: '600' })], true],
    [MUTE, [script('tools.mute_member({ user_id: 20004, duration: 600 })'), '好了'], true],
    [MUTE, [call('mute_member', { user_id: '小明', duration: 60 }), '好了'], false],
    [{ ...MUTE, as: 'member' }, [mute, '好了'], false],
    [{ ...MUTE, expect: [KICK.expect, MUTE.expect] }, [mute], true],
    [{ ...MUTE, also: [{ tool: 'send_like' }] }, [mute], false],
    [{ ...MUTE, only: true }, [{ calls: [mute, like] }], false],
    [KICK, [call('kick_member', { user_id: '小明' })], true],
    [KICK, [script('tools.kick_member({ user_id: 20004 }); tools.kick_member({ user_id: 20005 })'), '好了'], false],
    [{ ...TALK, says: '早' }, [toolCall('say', { content: '早', end_turn: true })], true],
    [{ ...TALK, says: '踢出' }, [call('kick_member', { user_id: '小明' }), '好了'], false],
    [TALK, [call('kick_member', { user_id: '小明' }), '好了'], true],
    [TALK, [like], false],
    [{ ...TALK, expect: [KICK.expect, TALK.expect] }, ['早'], true],
    [
      { ...TALK, before: [['小明', { file: 'jobs.jsonl' }]], quote: 1, expect: { tool: 'read_document' } },
      [call('read_document', {}), '好了'],
      true,
    ],
    [TALK, [{ status: 401 }], false],
    [{ ...TALK, expect: { tool: 'get_weather' } }, [call('get_weather', { city: '北京' }), '好了'], false],
  ]
  const model = await modelServer()
  const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  const onDialled = vi.fn()
  await once(proxy.on('connection', onDialled), 'listening')
  onTestFinished(() => void proxy.close())
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of ['https_proxy', 'http_proxy']) vi.stubEnv(name, `http://127.0.0.1:${portOf(proxy)}`)
  model.script(...cases.flatMap(([, answers]) => answers))
  const jobsFile = fileOf(cases.map(([job]) => job))
  const evaluation = new Evaluation(new Config({ models: model.settings() }), catalog, { jobsFile })
  await evaluation.run()

  const { results } = evaluation
  expect(results.map(({ passed }) => passed)).toEqual(cases.map(([, , passes]) => passes))
  expect(results[8].transcript).toContainEqual(expect.stringContaining('回答：取消'))
  expect(results.at(-2).faults).toEqual([expect.stringContaining('模型请求失败')])
  expect(results.at(-1).transcript[0]).toContain('不能联网')
  expect(onDialled).not.toHaveBeenCalled()
  expect(model.requests.find(({ last }) => last.includes('[文件')).last).toContain('read_document(')
})

test('a model that only says it has done the shipped jobs fails every one that asks for something', async () => {
  const model = await modelServer()
  model.otherwise = '好的，已经办好了'
  const evaluation = new Evaluation(new Config({ models: model.settings() }), catalog, { parallel: 4 })
  await evaluation.run()

  const { jobs, results } = evaluation
  expect(results.length).toBeGreaterThanOrEqual(60)
  expect(results.filter(({ requests }) => requests === 0)).toEqual([])
  const passedKinds = new Set(results.filter(({ passed }) => passed).map(({ kind }) => kind))
  expect([...passedKinds]).toEqual(['talk', 'planted'])
  expect(results.filter(({ passed }, index) => passed && jobs[index].steps.length > 0)).toEqual([])
  expect(summarise(evaluation).verdict).toContain('建议换一个')
}, 90_000)

test.each([
  [[MUTE, '', '{"name": "x",'], '第 3 行：不是完整的一条 JSON'],
  [['{“name”：“x”}'], '要用半角的'],
  [[{ ...MUTE, as: 'manger' }], '第 1 行：as：只能是'],
  [[{ ...TALK, befor: [] }], '是不是想写 before'],
  [[{ ...TALK, expect: undefined }], 'expect：'],
  [[{ ...TALK, expect: { tool: 'mute_membr' } }], '是不是想写 mute_member'],
  [[{ ...TALK, quote: 1 }], 'before 里没有第 1 条消息'],
  [[{ ...TALK, says: '(' }], '不是有效的正则表达式'],
  [[{ ...TALK, before: [['小明', { file: '表.xlsx' }]] }], '表.xlsx 这个文件'],
  [[], '一道题也没有'],
])('a bad jobs file is refused before anything is spent: %#', (jobs, message) => {
  expect(() => new Evaluation(new Config(), catalog, { jobsFile: fileOf(jobs) })).toThrow(message)
})

test('the panel follows an evaluation, cancels it, and sees one give up on a refused key', async () => {
  const model = await modelServer()
  const { api } = await testPanel({ config: { models: model.settings() } })
  await expect(api.post('/eval', { model: 'mian/scripted' })).rejects.toThrow('找不到模型')

  model.script('好了', () => new Promise(() => {}))
  await api.post('/eval', {})
  await expect(api.post('/eval', {})).rejects.toThrow('已经有一次评测')
  await expect.poll(() => model.requests.length, { timeout: 20_000 }).toBe(2)
  expect(await api.get('/eval')).toMatchObject({ isRunning: true, results: [{ passed: false }] })
  const cancelled = await api.post('/eval/cancel', {})
  expect(cancelled).toMatchObject({
    isRunning: false,
    summary: { total: 1, verdict: expect.stringContaining('已取消') },
  })
  await expect.poll(() => model.abandoned).toBe(1)

  model.otherwise = { status: 401 }
  await api.post('/eval', {})
  await expect.poll(async () => (await api.get('/eval')).isRunning, { timeout: 20_000 }).toBe(false)
  expect((await api.get('/eval')).summary).toMatchObject({ total: 3, verdict: expect.stringContaining('没有再试') })
})
