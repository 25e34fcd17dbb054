import { existsSync } from 'node:fs'
import { posix } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { program } from '../src/cli/program.ts'
import { ConfigFile } from '../src/core/config-file.ts'
import { starterSource } from '../src/extensions/custom/templates.ts'
import { configSchema } from '../src/host/features.ts'
import { GROUP, MANAGER, MEMBER, testChat } from './support/chat.ts'
import { asShown, commandsOf, messagesOf, pages } from './support/manual.ts'
import { toolCall } from './support/model-server.ts'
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
    ...blocks.filter(({ file }) => file?.startsWith('data/')).map(({ file, text }) => [file, text]),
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

test.for(blocks.filter(({ language }) => language === 'chat'))('the bot answers as $path shows', async (block) => {
  const { model, say, mention, sentTo, until, heard, traces } = await testChat()
  const script = JSON.parse(/model: (.*) -->/.exec(block.comment ?? '')?.[1] ?? '[]')
  model.script(...script.map(([name, args, done]) => toolCall('call_tool', { name, arguments: args, done })))
  const people = { 值班乙: MANAGER, 红红: MEMBER }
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
    } else say(people[name], text)
    await heard()
  }
  expect([sentTo(GROUP).length, model.requests.length]).toEqual([answers, script.length])
})
