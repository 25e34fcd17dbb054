import { expect, onTestFinished, test, vi } from 'vitest'
import { call as callCommand } from '../../src/cli/commands/call.ts'
import { OWNER } from '../support/app.ts'
import { catalog } from '../support/catalog.ts'
import { hasFont } from '../support/media.ts'
import { argumentsFor, GROUP } from '../support/sweep.ts'
import { hasBubblewrap, shell, taskChat } from '../support/tasks.ts'
import { webApp } from '../support/web.ts'
import { PAGE, samplesFor, VIDEO, VOICE } from './samples.ts'
import { stage } from './stage.ts'
import { VOCABULARY } from './vocabulary.ts'

/** These need a browser or a sandbox, and have tests of their own below. */
const APART = ['website', 'delegate', 'task', 'send_file']
/** These draw Chinese text, and say so where there is no font. */
const UNDRAWABLE = (await hasFont()) ? [] : ['send_markdown', 'ai_mindmap']
/** In a group, credentials are refused and a picture may arrive after the call has returned. */
const OUTSIDE_CHAT = /^(get_cookies|get_csrf_token|generate_(image|video)|use_image_preset|ai_image_edit)$/

/** What changes a thing runs after what makes it, and what removes it runs last. */
const lateness = ({ name }) => (/^(kg_)?(delete|cancel|unload)_/.test(name) ? 2 : Number(/^(close|pause)_/.test(name)))

/** Runs each tool with the fewest arguments, then with all. Returns the tools that this implementation lacks. */
async function runOn(dialect, tools) {
  const { call, owner, said, sim, heard, fixtures } = await stage(dialect)
  const quotingCard = await said([{ type: 'reply', data: { id: fixtures.card.id } }], { userId: 20005 })
  const lacking = []
  const failures = []
  for (const tool of tools.toSorted((a, b) => lateness(a) - lateness(b))) {
    const { name } = tool
    if (name.endsWith('_add_request')) {
      const userId = 21000 + tools.indexOf(tool)
      fixtures.flags = { join: sim.requestJoin({ groupId: 300001, userId }), friend: sim.requestFriend({ userId }) }
      await heard()
    }
    const caller = () =>
      OUTSIDE_CHAT.test(name) ? OWNER : owner(name === 'resend_quoted_card' ? quotingCard : undefined)
    const { least, all } = samplesFor(tool, fixtures)
    const plain = await call(name, least, caller())
    if (plain.failure?.kind === 'unsupported') lacking.push(tool)
    else if (!plain.ok) failures.push(`${name}: ${plain.text}`)
    if (Object.keys(all).length === Object.keys(least).length) continue
    const full = await call(name, all, caller())
    if (full.failure?.kind === 'internal') failures.push(`${name} with everything: ${full.text}`)
  }
  expect(failures, dialect).toEqual([])
  return lacking
}

test('every name succeeds on some implementation, but for those that none has', { timeout: 240_000 }, async () => {
  let left = VOCABULARY.filter(({ name }) => !APART.includes(name))
  for (const dialect of ['snowluma', 'napcat', 'go-cqhttp', 'lagrange']) left = await runOn(dialect, left)
  const nowhere = ['send_gift', 'set_ai_voice_chat', 'get_ai_voice_status', ...UNDRAWABLE]
  expect(left.map(({ name }) => name).sort()).toEqual(nowhere.sort())
})

test('`baibao call` runs every tool through the host, or says what it lacks', { timeout: 240_000 }, async () => {
  const { home, fixtures, reset } = await stage('snowluma')
  const printed = vi.spyOn(console, 'log').mockImplementation(() => {})
  onTestFinished(() => printed.mockRestore())
  const chosen = {
    call_tool: { name: 'get_status' },
    call_read_tool: { name: 'get_status' },
    run_script: { code: 'return 1' },
    set_msg_emoji_like: { message_id: fixtures.text.id, emoji_id: '76' },
    kg_rollback: { entity_id: 'e1', version: 1 },
    delete_saved_emoji: { index: 0, group_id: GROUP },
    set_rule: { group_id: GROUP, on: 'join', say: '欢迎' },
    read_document: { url: PAGE },
    send_video: { url: VIDEO, group_id: GROUP },
    send_voice: { url: VOICE, group_id: GROUP },
  }
  const failures = []
  let succeeded = 0
  for (const entry of catalog.entries.toSorted((a, b) => lateness(a) - lateness(b))) {
    const [form] = entry.forms
    if (APART.includes(form.name)) continue
    const known = VOCABULARY.find(({ name }) => name === form.name)
    const [least] = argumentsFor({ entry, form }, fixtures)
    const args = chosen[form.name] ?? { ...least, ...(known && samplesFor(known, fixtures).least) }
    reset()
    const code = await callCommand(form.name, { home, json: JSON.stringify(args) })
    const [line] = printed.mock.lastCall
    const reply = JSON.parse(line)
    expect(Object.keys(reply), form.name).toEqual(['ok', code === 0 ? 'result' : 'error'])
    expect(line, form.name).not.toContain('"type":"Buffer"')
    if (reply.ok) succeeded++
    else if (reply.error.kind !== 'unsupported') failures.push(`${form.name}: ${reply.error.message}`)
  }
  // Only a result that was cut short can be read on, and this command cuts none.
  expect(failures).toEqual([expect.stringMatching(/^read_result: .*不存在/)])
  expect(succeeded).toBeGreaterThan(0.85 * catalog.entries.length)
})

test('website gets as far as its browser', async () => {
  const { text } = await webApp({}, () => ({ web_read: { browser_path: 'no-such-browser' } }))
  expect(await text('website', { url: PAGE })).toMatch(/^\[失败:unsupported\] 本机没有找到浏览器/)
})

test.skipIf(!hasBubblewrap)('a task is delegated, read and delivered', async () => {
  const { work, run, reaches, sim } = await taskChat()
  work(shell('echo 好 > out/a.txt'))
  await run('delegate', { goal: '写一个字', deliverable: 'a.txt', source_message_id: '1' })
  await reaches(1, 'done')
  expect(await run('task', { action: 'status', id: 1 })).toMatchObject({ status: 'done' })
  await run('send_file', { task_id: 1, file_id: 1, group_id: 300001 })
  expect(sim.received('upload_group_file')).toMatchObject([{ name: 'a.txt' }])
})
