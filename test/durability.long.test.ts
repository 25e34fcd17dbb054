import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { foldersOf } from '../src/core/home.ts'
import { Database } from '../src/store/database.ts'
import { httpClient, spawnHost } from './support/cli.ts'
import { testSimulator } from './support/simulator.ts'
import { temporaryFolder } from './support/temporary.ts'

const TOKEN = 'durability-test-token'

test('kill -9 amid a flood loses no message that was readable, and leaves a sound database', async () => {
  const sim = await testSimulator()
  const config = {
    onebot: [{ ws_url: sim.wsUrl, access_token: sim.token }],
    panel: { port: 0 },
    groups: { 300001: {} },
    mcp_tokens: [{ name: 'test', token: TOKEN, role: 'owner' }],
  }
  const home = temporaryFolder({ 'config.yaml': stringify(config) })
  const readable = []
  let lastStored

  for (const round of [1, 2, 3]) {
    const host = await spawnHost(home)
    await expect.poll(() => sim.connections).toBe(1)
    const client = await httpClient(host.url, TOKEN)
    // What was stored just before the kill may not have been indexed then.
    if (lastStored) expect(await client.text('recall_chat', { group_id: 300001, query: lastStored })).toContain('红红')
    let sent = 0
    const flood = setInterval(() => {
      for (let burst = 0; burst < 10; burst++)
        sim.say({ groupId: 300001, userId: 20003, message: `${round}轮${++sent}` })
    }, 2)
    const latest = async () => {
      const text = await client.text('recall_chat', { group_id: 300001, query: `${round}轮`, limit: 1 })
      readable[round] = Number(/轮(\d+)/.exec(text)?.[1] ?? 0)
      return readable[round]
    }
    try {
      await expect.poll(latest).toBeGreaterThan(150 * round)
      host.child.kill('SIGKILL')
      await host.exited
    } finally {
      clearInterval(flood)
    }
    await expect.poll(() => sim.connections).toBe(0)

    const db = new Database(foldersOf(home).databaseFile)
    const texts = db.all("SELECT segments ->> '$[0].data.text' AS text FROM messages").map(({ text }) => text)
    const indexed = db.all("SELECT rowid FROM message_text('_g300001')")
    const { last } = db.get('SELECT max(last) AS last FROM message_days')
    const soundness = db.all('PRAGMA integrity_check')
    db.close()
    expect(soundness).toEqual([{ integrity_check: 'ok' }])
    expect(indexed).toHaveLength(last)
    lastStored = texts.at(-1)
    readable.forEach((count, earlier) => {
      const wanted = Array.from({ length: count }, (_, index) => `${earlier}轮${index + 1}`)
      expect(texts.filter((text) => text.startsWith(`${earlier}轮`)).slice(0, count)).toEqual(wanted)
    })
  }
})
