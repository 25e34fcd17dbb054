import { setTimeout as delay } from 'node:timers/promises'

/** Longer than the timeouts that the soak configures. */
const OUTAGE_MS = 3000

function faultsOf(name, line, onRestart = () => {}) {
  return {
    [`${name} drops`]: async () => {
      for (let times = 0; times < 3; times++) {
        line.drop()
        await delay(400)
      }
    },
    [`${name} stalls`]: async () => {
      line.stall(true)
      await delay(OUTAGE_MS)
      line.stall(false)
    },
    [`${name} restarts`]: async () => {
      line.stop()
      await delay(OUTAGE_MS / 2)
      onRestart()
      await line.start()
    },
  }
}

/** What goes wrong, in order. The kills come early, so that one long run is left in which to watch memory. */
export function faultPlan({ qq, model, notes, host, ledger }) {
  const { sim } = qq
  const kill = async () => {
    await host.end('SIGKILL')
    ledger.killedAt.push(Date.now())
    host.start()
  }
  const refuseSends = async (retcode, wording) => {
    const fault = { type: 'refuse', retcode, wording }
    const stops = qq.sends.map((action) => sim.inject({ action, fault, times: Number.POSITIVE_INFINITY }))
    await delay(2 * OUTAGE_MS)
    for (const stop of stops) stop()
  }
  const outages = Object.entries({
    ...faultsOf('the line to QQ', qq.line),
    'QQ takes sends and does not answer': async () => {
      for (const type of ['stall', 'drop']) sim.inject({ action: qq.sends[0], fault: { type } })
    },
    'QQ refuses sends': () => refuseSends(qq.failedSend, '发送失败'),
    'QQ logs out': async () => {
      sim.setOnline(false)
      await delay(OUTAGE_MS)
      sim.setOnline(true)
    },
    ...faultsOf('the model', model.line),
    'QQ limits the rate of sends': () => refuseSends(qq.tooFast, '发送过于频繁'),
    ...faultsOf('the MCP service', notes.line, notes.forgetSessions),
    'the disk fills': async () => {
      host.fillDisk(true)
      await delay(OUTAGE_MS)
      host.fillDisk(false)
    },
  })
  const killed = ['the host is killed', kill]
  return [
    killed,
    ...outages.slice(0, 4),
    killed,
    ...outages.slice(6, 9),
    killed,
    ...outages.slice(4, 6),
    ...outages.slice(9),
    ...outages,
  ]
}
