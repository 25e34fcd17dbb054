import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { exchanges } from '../../src/conversation/exchanges.ts'
import { turnTraces } from '../../src/conversation/traces.ts'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import { startHost } from '../../src/host/host.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { chatKey, groupChat, privateChat } from '../../src/qq/chat.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { stubInternet } from '../../test/support/internet.ts'
import { openHome } from '../support/home.ts'
import { GROUP, GROUPS, OWNER, remark, settle, talk } from './community.ts'
import { playModel, tokenMeter } from './scripted-model.ts'
import { startSite } from './site.ts'

/** The simulator, the model server and the site, and a home whose configuration points at nothing else. */
export async function openSurroundings({ site: siteOptions, config = () => ({}) } = {}) {
  const site = await startSite(siteOptions)
  function configure(base, sim) {
    const settings = { ...base, ...site.config }
    return { ...settings, ...config(settings, sim) }
  }
  const opened = await openHome({ owner: OWNER, groups: GROUPS, configure })
  return { ...opened, site, close: () => Promise.all([opened.close(), site.close()]) }
}

/** Runs the jobs in turn on a host of their own. Unless `inOneConversation`, the model starts each with no history. */
export async function runJobs(jobs, makeWay, catalog, { inOneConversation }) {
  const { sim, model, site, home, close } = await openSurroundings()
  const root = new Scope()
  try {
    settle(sim.world)
    root.provide(
      logger,
      createLogger(() => {}),
    )
    const ours = [site.url, model.url, sim.httpUrl].map((url) => new URL(url))
    stubInternet(root, { routes: Object.fromEntries(ours.map(({ host, port }) => [host, { port }])) })
    const account = (await startHost(root, home, catalog)).accounts.find()
    await account.use(qqAccount).implementation()
    while (sim.connections === 0) await sleep(10)
    const way = makeWay({ pipeline: account.use(pipeline), sim })
    answerThrough(way, account.use(pipeline))
    talk(
      sim,
      300,
      jobs.flatMap((job) => job.earlier ?? []),
    )

    const stage = { sim, model, site, account, way, meter: tokenMeter() }
    const counts = []
    for (const [index, job] of jobs.entries()) {
      const chat = job.inPrivate ? privateChat(job.by) : groupChat(GROUP)
      if (!inOneConversation) {
        account.use(exchanges).drop(chat)
        way.forget?.()
      }
      for (let line = 0; line < 3; line++) sim.say(remark(3 * index + line))
      counts.push(await runJob(job, chat, stage).catch((cause) => Promise.reject(new Error(job.name, { cause }))))
    }
    return counts
  } finally {
    await root.close()
    await close()
  }
}

function answerThrough(way, tools) {
  const call = tools.call.bind(tools)
  tools.call = async (name, args, caller, options) => {
    const outcome = await call(name, args, caller, options)
    if (!outcome.ok || !way.answer) return outcome
    return { ...outcome, text: await way.answer(name, args, outcome, chatKey(caller.chat)) }
  }
}

async function runJob(job, chat, { sim, model, site, account, way, meter }) {
  const context = { sim, world: sim.world, site, account }
  const groupId = job.inPrivate ? undefined : GROUP
  const count = { requests: 0, input: 0, uncached: 0 }
  let playing
  let mistake
  model.otherwise = ({ body, system, messages }) => {
    const request = way.show({ tools: body.tools, system, messages }, chatKey(chat))
    const { input, uncached } = meter(request)
    count.requests++
    count.input += input
    count.uncached += uncached
    playing ??= playModel(job, way, request)
    try {
      return playing.next(request).value
    } catch (error) {
      mistake = error
      return '没做成'
    }
  }

  await job.before?.(context)
  const stopConfirming = sim.onSent.on(({ text }) => {
    if (/确认.*取消/.test(text)) setTimeout(() => sim.say({ groupId, userId: job.by, message: '确认' }), 20)
  })
  const finished = new Promise((resolve) => {
    const stop = account.use(turnTraces).on((trace) => resolve([trace, stop()][0]))
  })
  const ask = typeof job.ask === 'function' ? job.ask(context) : job.ask
  sim.say({ groupId, userId: job.by, message: groupId ? [atSegment(sim.selfId), textSegment(` ${ask}`)] : ask })
  const trace = await finished
  stopConfirming()
  if (mistake) throw mistake
  assert.equal(trace.end, 'answered')
  await job.check({ ...context, reply: sim.sent.at(-1).text })
  return { ...count, searched: trace.calls.some(({ name }) => name === 'tool_search') }
}
