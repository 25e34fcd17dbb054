import { setImmediate as nextTurn } from 'node:timers/promises'
import { Failure } from '../../core/failure.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { MINUTE } from '../../core/time.ts'
import { storedDetail } from '../../features/turns/reading.ts'
import { qqAccount } from '../../qq/account.ts'
import type { Chat } from '../../qq/chat.ts'
import { atSegment, textSegment } from '../../qq/segments.ts'
import type { Happening } from '../../qq/simulator/happenings.ts'
import { PLAYED_PROTOCOLS } from '../../qq/simulator/simulator.ts'
import { erasure } from '../../store/erasure.ts'
import type { PanelHost, Stage, Staging } from './host.ts'
import { type Recording, replay } from './replay.ts'

const KEPT = 100
const UNWATCHED_FOR = 30 * MINUTE

/** A stage, with what has happened on it that its world does not keep. */
export class Scene {
  readonly stage: Stage
  readonly staging: Staging
  /** Present if it began as a replay of a real turn, whose words it therefore holds. */
  replayed: ReturnType<typeof replay> | undefined
  /** As the group's members see them: an official bot is told of few. */
  readonly happenings: (Happening & { at: number })[] = []

  constructor(stage: Stage, staging: Staging) {
    this.stage = stage
    this.staging = staging
    const keep = <T>(list: T[], item: T) => list.splice(0, list.push(item) - KEPT)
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
  #open: Scene | undefined
  #ending: Promise<unknown> = Promise.resolve()
  #seenAt = 0

  constructor(root: Scope) {
    // Otherwise a repeating task that was set there would go on spending real tokens.
    root.every(MINUTE, () => Date.now() - this.#seenAt > UNWATCHED_FOR && this.#end())
    root.onClose(() => this.#open?.replayed && this.#open.stage.wipe())
  }

  get isOpen(): boolean {
    return this.#open !== undefined
  }

  /** For the pages that show an account's data. */
  get account(): Scope {
    if (!this.#open) throw new Failure('param', '演练场已经结束，它的数据也清空了')
    this.#seenAt = Date.now()
    return this.#open.stage.account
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
    const scene: Promise<Scene> = this.#ending.then(async () => {
      const opened = new Scene(await host.openStage(staging), staging)
      if (this.#scene === scene) this.#open = opened
      return opened
    })
    this.#scene = scene
    return scene
  }

  /** Starts afresh from a real turn, and ends as soon as that turn is erased. */
  async replay(host: PanelHost, recording: Recording): Promise<void> {
    const { account, chat, turnId } = recording
    // An official bot's ids are made by its back end, so real ones could not be given to it.
    const protocol = account.use(qqAccount).connection.protocol.key === 'milky' ? 'milky' : 'onebot'
    const scene = await this.restart(host, { protocol, likeGroup: chat.type === 'group' ? chat.id : undefined })
    if (this.#open !== scene || !storedDetail(account, turnId)) return
    scene.replayed = replay(scene.stage, recording)
    // An erasure is announced from within its transaction, so the look comes just after.
    const check = async () => {
      await nextTurn()
      if (this.#open === scene && !storedDetail(account, turnId)) this.#end()
    }
    scene.stage.account.onClose(account.use(erasure).erased.on(check))
  }

  #end(): void {
    const close = async (scene: Scene) => {
      await scene.stage.account.close().finally(() => scene.replayed && scene.stage.wipe())
    }
    if (this.#scene) this.#ending = Promise.allSettled([this.#scene.then(close)])
    this.#scene = undefined
    this.#open = undefined
  }
}

export const playground = sharedService('playground', (root) => new Playground(root))
