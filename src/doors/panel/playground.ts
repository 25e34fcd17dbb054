import { type TurnTrace, turnTraces } from '../../conversation/traces.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { MINUTE } from '../../core/time.ts'
import { qqAccount } from '../../qq/account.ts'
import type { Chat } from '../../qq/chat.ts'
import { atSegment, textSegment } from '../../qq/segments.ts'
import type { Happening } from '../../qq/simulator/happenings.ts'
import { PLAYED_PROTOCOLS } from '../../qq/simulator/simulator.ts'
import type { PanelHost, Stage, Staging } from './host.ts'

const KEPT = 100
const UNWATCHED_FOR = 30 * MINUTE

/** A stage, with what has happened on it that its world does not keep. */
export class Scene {
  readonly stage: Stage
  readonly staging: Staging
  readonly traces: (TurnTrace & { id: number })[] = []
  /** As the group's members see them: an official bot is told of few. */
  readonly happenings: (Happening & { at: number })[] = []

  constructor(stage: Stage, staging: Staging) {
    this.stage = stage
    this.staging = staging
    const keep = <T>(list: T[], item: T) => list.splice(0, list.push(item) - KEPT)
    let turns = 0
    stage.account.use(turnTraces).on((trace) => keep(this.traces, { ...trace, id: ++turns }))
    stage.simulator.world.happenings.on((happening) => {
      if (happening.kind !== 'message' && happening.kind !== 'sent')
        keep(this.happenings, { ...happening, at: Date.now() })
    })
  }

  /** In a private chat, the speaker is whose chat it is. */
  say(chat: Chat, userId: number, text: string, mentionsBot: boolean): void {
    const { simulator } = this.stage
    if (chat.type === 'private') simulator.say({ userId: chat.id, message: text })
    else {
      const message = mentionsBot ? [atSegment(simulator.selfId), textSegment(` ${text}`)] : text
      simulator.say({ groupId: chat.id, userId, message })
    }
  }
}

/** The one scene that the panel shows. It starts when first looked at, and ends when nobody has for a while. */
class Playground {
  #scene: Promise<Scene> | undefined
  #ending: Promise<unknown> = Promise.resolve()
  #seenAt = 0

  constructor(root: Scope) {
    // Otherwise a repeating task that was set there would go on spending real tokens.
    root.every(MINUTE, () => Date.now() - this.#seenAt > UNWATCHED_FOR && this.#end())
  }

  scene(host: PanelHost): Promise<Scene> {
    this.#seenAt = Date.now()
    return this.#scene?.catch(() => this.restart(host)) ?? this.restart(host)
  }

  /** By default it plays the protocol of the first account. */
  restart(host: PanelHost, { protocol, likeGroup }: Partial<Staging> = {}): Promise<Scene> {
    const inUse = host.accounts.active[0]?.use(qqAccount).connection.protocol.key
    const staging = { protocol: protocol ?? PLAYED_PROTOCOLS.find((key) => key === inUse) ?? 'onebot', likeGroup }
    this.#seenAt = Date.now()
    this.#end()
    this.#scene = this.#ending.then(async () => new Scene(await host.openStage(staging), staging))
    return this.#scene
  }

  #end(): void {
    if (this.#scene) this.#ending = Promise.allSettled([this.#scene.then(({ stage }) => stage.account.close())])
    this.#scene = undefined
  }
}

export const playground = sharedService('playground', (root) => new Playground(root))
