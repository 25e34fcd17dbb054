import { turnEvents } from '../../src/conversation/turn-events.ts'
import { Scope } from '../../src/core/scope.ts'
import { DAY } from '../../src/core/time.ts'
import { TurnLog, turnLog } from '../../src/features/turns/log.ts'
import { RunningTurn } from '../../src/features/turns/running.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import { toolCall } from '../../test/support/model-server.ts'
import { openHome } from '../support/home.ts'
import { median, timeEach } from '../support/measure.ts'
import { startOwnHost } from '../support/own-host.ts'

// What recording costs a turn of two requests and a call, as its chat's history grows, and how fast the list answers.

const [OWNER, GROUP] = [20001, 300001]
const TURNS = 150
/** Ten times a week of 1,000 turns a day. */
const ROWS = 70_000
const TOKEN = 'the-benchmark-panel-token'
const FILTERS = [
  '',
  'group_id=300007',
  'user_id=20500',
  'outcome=failed',
  'query=火锅',
  'query=没有人说过',
  'query=天气 多云 没有人说过',
  'page=3000',
]

function fill(db) {
  db.run(
    `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${ROWS})
     INSERT INTO turns (turn, self_id, time, group_id, chat, user_id, name, message_id, outcome, reason, wake, answer, ended)
     SELECT 'filled ' || i, 10001, ${Date.now() - 6 * DAY} + i * 7000, 300000 + i % 51, 'group:' || (300000 + i % 51),
       20000 + i % 1000, '群友' || (i % 1000), i, 'spoke', '被 @，作了回应', '被 @', '明天多云，最高十八度，出门记得带件外套，晚上可能有小雨', 0 FROM n`,
  )
  db.run(`INSERT OR IGNORE INTO turn_words SELECT id, iif(id % 500, '@你 明天天气怎么样', '@你 去吃火锅吗') FROM turns`)
}

export default async function turns() {
  const configure = (settings) => ({ ...settings, panel: { port: 0, token: TOKEN } })
  const { sim, model, home, close } = await openHome({ owner: OWNER, groups: [GROUP], configure })
  const root = new Scope()
  const { add } = RunningTurn.prototype
  const { begin } = TurnLog.prototype
  try {
    const { url, account } = await startOwnHost(root, home, sim)
    const log = account.use(turnLog)

    const [during, after] = [[], []]
    RunningTurn.prototype.add = function (event) {
      const started = performance.now()
      add.call(this, event)
      during[during.length - 1] += performance.now() - started
    }
    TurnLog.prototype.begin = function (turn) {
      const started = performance.now()
      begin.call(this, turn)
      this.flush()
      during[during.length - 1] += performance.now() - started
    }
    for (let index = 0; index < TURNS; index++) {
      during.push(0)
      model.script(toolCall('get_group_info', {}), `第 ${index} 次：群里有五个人`)
      await new Promise((resolve) => {
        const stop = account.use(turnEvents).on(({ type }) => {
          if (type !== 'ended') return
          const started = performance.now()
          log.flush()
          after.push(performance.now() - started)
          resolve(stop())
        })
        sim.say({
          groupId: GROUP,
          userId: OWNER,
          message: [atSegment(sim.selfId), textSegment(` 群里有几个人 ${index}`)],
        })
      })
    }
    const { bytes } = log.db.get(
      `SELECT (SELECT total(octet_length(body)) FROM turn_parts) + (SELECT total(octet_length(detail)) FROM turn_details) AS bytes`,
    )
    const sent = model.requests.reduce((sum, { raw }) => sum + Buffer.byteLength(raw), 0)

    fill(log.db)
    const lists = []
    for (const filter of FILTERS) {
      const get = async () => {
        const reply = await fetch(`${url}/api/turns?limit=20&${filter}`, {
          headers: { authorization: `Bearer ${TOKEN}` },
        })
        if ((await reply.json()).code !== 0) throw new Error(`${filter} was refused`)
      }
      lists.push(median(await timeEach(9, get)))
    }
    return [
      { name: 'Recording a turn, before its answer', value: median(during), unit: 'ms' },
      {
        name: 'Recording a turn, in all',
        value: median(after.map((each, index) => each + during[index])),
        unit: 'ms',
        atMost: 1,
      },
      {
        name: 'Stored for a turn',
        value: bytes / TURNS / 1000,
        unit: 'KB',
        baseline: `${Math.round(sent / TURNS / 1000)} KB sent`,
      },
      { name: '70,000 turns, slowest list or search', value: Math.max(...lists), unit: 'ms', atMost: 100 },
    ]
  } finally {
    RunningTurn.prototype.add = add
    TurnLog.prototype.begin = begin
    await root.close()
    await close()
  }
}
