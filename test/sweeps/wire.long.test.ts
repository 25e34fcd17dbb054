import { expect, test } from 'vitest'
import { DIALECTS } from '../../src/qq/onebot/dialects/index.ts'
import { parameterReader } from '../../src/qq/simulator/onebot/parameters.ts'
import { speaker } from '../support/app.ts'
import { argumentsFor, furnishedHost, sweptTools } from '../support/sweep.ts'

const QQ_CATEGORIES = 'user group message admin groupStats media bot voice qzone emoji context file'.split(' ')

/** Sent to all, though some ignore them: two of the standard's own parameters, and go-cqhttp's fixed page size. */
const IGNORABLE = /\.no_cache$|^set_group_add_request\.sub_type$|^get_group_msg_history\.count$/

/** Tools of those categories that send nothing to OneBot, so that it does not matter if they never run. */
const LOCAL = [
  'attention',
  'decode_protobuf',
  'deserialize_message',
  'delete_saved_emoji',
  'close_sign_up',
  'cancel_rule',
  'pause_rule',
]

function problemsOf({ action, params }, { name, actions }) {
  const declared = actions[action]
  if (!declared || declared.stub) return [`${action} is not served`]
  const problems = Object.keys(params)
    .filter((key) => !(key in declared.params) && !IGNORABLE.test(`${action}.${key}`))
    .map((key) => `${action} has no parameter ${key}`)
  try {
    parameterReader(name, action)(params)
  } catch (error) {
    problems.push(`${action}: ${error.message}`)
  }
  if (/^send_.*msg$/.test(action) && typeof params.message === 'string') problems.push(`${action} sends a CQ string`)
  return problems
}

test.each(DIALECTS)('every request of every tool is one that $label declares', async (dialect) => {
  const { fixtures, call } = await furnishedHost(dialect.name)
  const problems = new Set()
  const actions = new Set()
  for (const tool of sweptTools) {
    const { name } = tool.form
    const outcomes = []
    for (const args of argumentsFor(tool, fixtures)) {
      const owner = speaker(20001, { message: fixtures.text })
      if (tool.entry.traits.includes('credential')) owner.chat = { type: 'private', id: 20001 }
      const { failure, requests } = await call(name, args, owner)
      outcomes.push(failure)
      if (failure?.kind === 'internal') problems.add(`${name}: ${failure.message}`)
      for (const request of requests) {
        actions.add(request.action)
        for (const problem of problemsOf(request, dialect)) problems.add(`${name}: ${problem}`)
      }
    }
    const isQq = QQ_CATEGORIES.includes(tool.form.category) && !tool.entry.traits.includes('local files')
    const neverRan = outcomes.every((failure) => ['param', 'denied'].includes(failure?.kind))
    // Napuketto reports no stickers, so there is none to parse.
    if (dialect.name === 'napuketto' && name === 'parse_mface') continue
    if (isQq && neverRan && !LOCAL.includes(tool.entry.name)) problems.add(`${name} never ran: ${outcomes[0].message}`)
  }
  expect([...problems]).toEqual([])
  expect(actions.size).toBeGreaterThan(50)
})
