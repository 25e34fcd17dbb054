import { expect } from 'vitest'
import type { TurnTrace } from '../../src/conversation/traces.ts'
import { turnTraces } from '../../src/conversation/traces.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { QQ } from '../../src/qq/qq.ts'
import { atSegment, textSegment } from '../../src/qq/segments.ts'
import type { Speech } from '../../src/qq/simulator/speech.ts'
import type { AppOptions } from './app.ts'
import { testHost } from './app.ts'
import type { Protocol } from './model-protocols.ts'
import type { Answer } from './model-server.ts'
import { modelServer } from './model-server.ts'

/** In `GROUP` the bot is the QQ owner, `MANAGER` an admin, and the rest plain members. `OWNER` owns the bot. */
export const [OWNER, MANAGER, MEMBER, OTHER] = [20001, 20002, 20003, 20004]
export const [GROUP, OTHER_GROUP] = [300001, 300002]

export type ChatOptions = AppOptions & { protocol?: Protocol }

const quickly = { interval: 5 }

/** The whole host with a scripted model, and two listed groups to speak in. A `groupId` of null is a private chat. */
export async function testChat({ protocol, config = {}, ...options }: ChatOptions = {}) {
  const model = await modelServer()
  const host = await testHost({
    ...options,
    config: {
      groups: { [GROUP]: {}, [OTHER_GROUP]: {} },
      ...config,
      models: { ...model.settings(protocol), ...config.models },
      chat: { burst_ms: 0, ...config.chat },
    },
  })
  const { sim, account } = host
  const traces: TurnTrace[] = []
  account.use(turnTraces).on((trace) => traces.push(trace))
  await expect.poll(() => sim.connections, quickly).toBeGreaterThan(0)

  const say = (userId: number, message: Speech['message'], groupId: number | null = GROUP) =>
    sim.say({ userId, message, groupId: groupId ?? undefined })
  const mention = (userId: number, text: string, groupId: number | null = GROUP) =>
    say(userId, groupId ? [atSegment(sim.selfId), textSegment(` ${text}`)] : text, groupId)
  const sentTo = (id: number) => sim.sent.filter(({ chat }) => chat.id === id).map(({ text }) => text)
  const until = (condition: () => unknown) => expect.poll(condition, quickly).toBeTruthy()
  const turns = (count: number) => until(() => traces.length >= count)

  return {
    ...host,
    model,
    traces,
    say,
    mention,
    /** The texts that the bot has sent to a group or a person. */
    sentTo,
    until,
    /** Waits until that many turns have finished in all. */
    turns,
    /** Addresses the bot, with the model's answers scripted, and resolves to the trace once the turn is over. */
    async ask(userId: number, text: string, answers: Answer[] = [], groupId: number | null = GROUP) {
      const before = traces.length
      model.script(...answers)
      mention(userId, text, groupId)
      await turns(before + 1)
      return traces[before]
    },
    /** Says something that the host answers by itself, and resolves to the next text sent to that chat. */
    async command(userId: number, text: string, groupId: number | null = GROUP) {
      const before = sentTo(groupId ?? userId).length
      say(userId, text, groupId)
      await until(() => sentTo(groupId ?? userId).length > before)
      return sentTo(groupId ?? userId)[before]
    },
    /** Resolves once the host has read every event so far: the answer to a call comes after them on the socket. */
    heard: () => new QQ(account.use(qqAccount)).api.getStatus(),
  }
}
