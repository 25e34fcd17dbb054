import { readFile } from 'node:fs/promises'
import { Failure } from '../../core/failure.ts'
import { accountService, type Scope } from '../../core/scope.ts'
import { foldWidthAndCase } from '../../core/text.ts'
import { expectKind, identify } from '../../media/identify.ts'
import { forSticker } from '../../media/images.ts'
import type { Chat } from '../../qq/chat.ts'
import { personas } from '../personas/personas.ts'
import { personaStickers } from './persona.ts'
import { stickerStore } from './store.ts'

const LABELS_SHOWN = 30

/** One of the three. */
export interface StickerWish {
  file?: string
  emotion?: string
  query?: string
}

interface Candidate {
  /** A persona's sticker has a file, and a chat's an index. */
  file?: string
  index?: number
  description: string
  emotions: string[]
  tags: string[]
  uses: number
  take(): Promise<Uint8Array>
}

function mentioning(words: string) {
  const terms = foldWidthAndCase(words).split(/\s+/)
  return ({ description, emotions, tags }: Candidate) =>
    terms.every((term) => foldWidthAndCase([description, ...emotions, ...tags].join('\n')).includes(term))
}

/** Chooses among the persona's stickers first, then the chat's own. Of several that fit, the least used goes. */
export class StickerPicker {
  readonly #scope: Scope
  readonly #personaUses = new Map<string, number>()

  constructor(scope: Scope) {
    this.#scope = scope
  }

  async pick(chat: Chat, { file, emotion, query }: StickerWish): Promise<{ description: string; image: Uint8Array }> {
    const [own, saved] = [this.#ofPersona(chat), this.#ofChat(chat)]
    const mentions = mentioning(emotion ?? query ?? '')
    const tiers = file
      ? [own.filter((each) => each.file === file)]
      : [
          own.filter(({ emotions }) => emotion && emotions.includes(emotion)),
          own.filter(mentions),
          saved.filter(mentions),
        ]
    const fitting = tiers.find((tier) => tier.length > 0) ?? []
    const fewest = Math.min(...fitting.map(({ uses }) => uses))
    const fresh = fitting.filter(({ uses }) => uses === fewest)
    const chosen = fresh[Math.floor(Math.random() * fresh.length)]
    if (chosen) return { description: chosen.description, image: await chosen.take() }

    const all = [...own, ...saved]
    if (all.length === 0)
      throw new Failure('unsupported', '还没有任何表情', { hint: '改用文字；以后可以用 save_emoji 收藏' })
    const labels = new Set(
      all.flatMap(({ emotions, description }) => (emotions.length > 0 ? emotions : description.slice(0, 12))),
    )
    throw new Failure('param', `没有合适的表情。现有：${[...labels].filter(Boolean).slice(0, LABELS_SHOWN).join('、')}`)
  }

  /** What could be sent for these words, without sending it. */
  preview(chat: Chat | undefined, words: string) {
    return [...this.#ofPersona(chat), ...this.#ofChat(chat)]
      .filter(mentioning(words))
      .map(({ file, index, description, emotions }) => ({ file, index, description, emotions: emotions.join('、') }))
  }

  #ofPersona(chat: Chat | undefined): Candidate[] {
    return personaStickers(this.#scope.use(personas).of(chat).stickersFolder).map(({ path, ...sticker }) => {
      const uses = this.#personaUses.get(path) ?? 0
      const take = async () => {
        this.#personaUses.set(path, uses + 1)
        return forSticker(expectKind(await identify(await readFile(path)), 'image'))
      }
      return { ...sticker, uses, take }
    })
  }

  #ofChat(chat: Chat | undefined): Candidate[] {
    const store = this.#scope.use(stickerStore)
    return store.list(chat).map((sticker, index) => ({
      ...sticker,
      file: undefined,
      index,
      emotions: [],
      tags: [],
      take: async () => store.take(sticker),
    }))
  }
}

export const stickerPicker = accountService('sticker picker', (scope) => new StickerPicker(scope))
