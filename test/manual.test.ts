import { existsSync } from 'node:fs'
import { posix } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { program } from '../src/cli/program.ts'
import { ConfigFile } from '../src/core/config-file.ts'
import { starterSource } from '../src/extensions/custom/templates.ts'
import { configSchema } from '../src/host/features.ts'
import { GROUP, MANAGER, MEMBER, OTHER, testChat } from './support/chat.ts'
import { loopbackServer } from './support/loopback.ts'
import { asShown, commandsOf, messagesOf, pages, shownFiles } from './support/manual.ts'
import { carrying } from './support/media.ts'
import { toolCall } from './support/model-server.ts'
import { xlsxOf } from './support/office.ts'
import { temporaryFolder } from './support/temporary.ts'

const blocks = pages.flatMap(({ path, blocks }) => blocks.map((block) => ({ ...block, path })))
const commands = blocks.flatMap(commandsOf)

test('every link leads to a file, and to a heading in it', () => {
  const broken = pages.flatMap(({ path, links }) =>
    links
      .filter((link) => !/^https?:/.test(link))
      .filter((link) => {
        const [file, anchor] = decodeURI(link).split('#')
        const target = file ? posix.join(posix.dirname(path), file) : path
        return anchor ? !pages.find((page) => page.path === target)?.anchors.includes(anchor) : !existsSync(target)
      })
      .map((link) => `${path}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('every configuration loads', () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const { path, file, text } of blocks.filter(({ language }) => language === 'yaml')) {
    for (const [, name] of text.matchAll(/\$\{(\w+)\}/g)) vi.stubEnv(name, `a-long-value-for-${name}`)
    const load = () => new ConfigFile(`${temporaryFolder({ 'config.yaml': text })}/config.yaml`, configSchema)
    expect.soft(file ? () => parse(text) : load, path).not.toThrow()
  }
})

test('every command parses', () => {
  const disarm = (command) => {
    command.exitOverride().configureOutput({ writeOut() {} })
    if (command.commands.length === 0) command.action(() => {})
    command.commands.forEach(disarm)
  }
  disarm(program)
  for (const { words } of commands) {
    const parsing = expect.soft(() => program.parse(words, { from: 'user' }), words.join(' '))
    if (words.includes('--help')) parsing.toThrow('(outputHelp)')
    else parsing.not.toThrow()
  }
})

test('every call runs on the simulator, with the files that the manual has one write', async () => {
  const files = Object.fromEntries([
    ...Object.entries(shownFiles),
    ...commands
      .filter(({ words }) => words[1] === 'new')
      .map(({ words: [, , name] }) => [`data/tools/${name}.js`, starterSource(name, 'js')]),
  ])
  const { run } = await testChat({ files })
  for (const { words, output } of commands.filter(({ words }) => words[0] === 'call')) {
    const [, name, , json = '{}'] = words
    const result = await run(name, JSON.parse(json))
    expect.soft(JSON.stringify({ ok: true, result }), name).toMatch(asShown(output || '…'))
  }
})

const FEED = `<rss><channel><item>
  <title>西湖开放时间</title><link>https://example.com/</link><description>西湖全天开放</description>
</item></channel></rss>`

test.for(blocks.filter(({ language }) => language === 'chat'))('the bot answers as $path shows', async (block) => {
  const { url } = await loopbackServer((_request, response) => response.end(FEED))
  const { model, say, mention, sentTo, until, heard, traces } = await testChat({
    config: { network: { allow_hosts: ['127.0.0.1'] }, web_search: { base_urls: { bing_rss: url, yahoo: url } } },
  })
  // The comment above the block scripts the model: each step is its words, or a tool, arguments and a closing line.
  const script = JSON.parse(/model: (.*) -->/.exec(block.comment ?? '')?.[1] ?? '[]')
  model.script(
    ...script.map((step) =>
      Array.isArray(step) ? toolCall('call_tool', { name: step[0], arguments: step[1], done: step[2] }) : step,
    ),
  )
  const people = { 值班乙: MANAGER, 红红: MEMBER, 小明: OTHER }
  let [answers, requests] = [0, 0]
  for (const { name, text } of messagesOf(block)) {
    if (name === '百宝') {
      await until(() => sentTo(GROUP).length > answers)
      // The simulator's text of a message leaves out its mention.
      expect.soft(sentTo(GROUP)[answers++].trim()).toMatch(asShown(text.replace(/^@\S+ /, '')))
      continue
    }
    // Anything but an answer to its question waits for the turn to end.
    if (text !== '确认') await until(() => traces.length >= requests)
    if (text.startsWith('@百宝 ')) {
      mention(people[name], text.slice('@百宝 '.length))
      requests++
    } else if (text.startsWith('[文件] ')) {
      const sheet = await xlsxOf([
        ['姓名', '已交'],
        ['小明', '否'],
      ])
      say(people[name], [carrying('file', sheet, { name: text.slice('[文件] '.length) })])
    } else say(people[name], text)
    await heard()
  }
  expect([sentTo(GROUP).length, model.requests.length]).toEqual([answers, script.length])
  expect(model.requests.filter(({ last }) => last.includes('[失败:'))).toEqual([])
})
