import '../../test/support/no-dns.mjs'
import { existsSync, readFileSync } from 'node:fs'
import { Socket } from 'node:net'

// Preloaded into the host that the sweep times. Each message from the parent is answered with the longest time that the
// event loop was held since the last one. On Linux, time spent queueing for a busy CPU is left out of it.

const connect = Socket.prototype.connect
Socket.prototype.connect = function (...args) {
  const { host } = [args[0]].flat()[0]
  if (host && host !== '127.0.0.1') throw new Error(`The sweep stays on loopback, and ${host} is not`)
  return connect.apply(this, args)
}

const SCHEDULER = '/proc/thread-self/schedstat'
const queued = existsSync(SCHEDULER) ? () => readFileSync(SCHEDULER, 'utf8').split(' ')[1] / 1e6 : () => 0

function now() {
  for (;;) {
    const [before, time] = [queued(), performance.now()]
    if (queued() === before) return time - before
  }
}

let last = now()
let longest = 0

function tick() {
  const current = now()
  longest = Math.max(longest, current - last)
  last = current
}

if (process.send) {
  setInterval(tick, 2).unref()
  process.channel.unref()
  process.on('disconnect', () => process.exit())
  process.on('message', () => {
    tick()
    const { user, system } = process.cpuUsage()
    process.send({ block: longest, cpu: (user + system) / 1000 })
    longest = 0
  })
}
