import { SECOND } from '../../core/time.ts'
import { atSegment, type Segment, textSegment } from '../../qq/segments.ts'
import type { Occasion } from './occasion.ts'

/** A wave is over when nobody has come for this long. */
const LULL = 2 * SECOND
const LONGEST_WAVE = 30 * SECOND
const MOST_NAMED = 20

/** A rule's `say`, about one person or a wave of them. Someone who is not in the group is named, not mentioned. */
export function segmentsOf(say: string, about: Occasion[]): Segment[] {
  const named = about.slice(0, MOST_NAMED)
  const others = about.length > named.length ? [textSegment(`等 ${about.length} 人`)] : []
  const names = textSegment(named.map(({ name, userId }) => name || userId).join('、'))
  const canMention = about.every(({ on }) => on !== 'leave' && on !== 'join_request')
  // The official API does not say who has joined, but a mention shows their name.
  const isNameless = named.some(({ name }) => !name)
  return say.split(/(\{user\} ?|\{name\})/).flatMap((part) => {
    if (canMention && (part.startsWith('{user}') || (isNameless && part === '{name}')))
      return [...named.flatMap(({ userId = 0 }) => [atSegment(userId), textSegment(' ')]), ...others]
    if (/^\{(user|name)\}/.test(part)) return [names, ...others]
    return part ? [textSegment(part)] : []
  })
}

interface Wave {
  people: Occasion[]
  startedAt: number
  timer: NodeJS.Timeout
  end(): void
  spoken: Promise<unknown>
}

/** Gathers the people who come, or go, together, so that one message speaks to them all. */
export class Waves {
  readonly #open = new Map<string, Wave>()

  /** The first of a wave does the speaking. Resolves when that is done. */
  join(key: string, occasion: Occasion, speak: (people: Occasion[]) => Promise<unknown>): Promise<unknown> {
    const wave = this.#open.get(key) ?? this.#start(key, speak)
    if (!wave.people.some(({ userId }) => userId === occasion.userId)) wave.people.push(occasion)
    if (performance.now() - wave.startedAt < LONGEST_WAVE) wave.timer.refresh()
    return wave.spoken
  }

  endAll(): void {
    for (const wave of this.#open.values()) wave.end()
  }

  #start(key: string, speak: (people: Occasion[]) => Promise<unknown>): Wave {
    const people: Occasion[] = []
    let end = () => {}
    const ended = new Promise<void>((resolve) => {
      end = () => {
        clearTimeout(timer)
        this.#open.delete(key)
        resolve()
      }
    })
    const timer = setTimeout(end, LULL)
    const wave = { people, startedAt: performance.now(), timer, end, spoken: ended.then(() => speak(people)) }
    this.#open.set(key, wave)
    return wave
  }
}
