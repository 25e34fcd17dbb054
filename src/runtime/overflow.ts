import { Failure } from '../core/failure.ts'
import type { Privacy } from '../core/privacy.ts'
import { notePersonal, noteRead, type Provenance, type Source } from '../core/provenance.ts'
import { accountService } from '../core/scope.ts'
import { withoutSplitEnd } from '../core/text.ts'
import { chatKey } from '../qq/chat.ts'
import { type Caller, callerName, privacyOf } from './caller.ts'

const KEPT_CHARS = 8_000_000
const KEPT_RESULTS = 200
/** Room for the line that says how to read on. */
const NOTICE_CHARS = 200

interface Kept extends Privacy {
  text: string
  owner: string
  pageChars: number
  provenance: Provenance | undefined
}

const ownerOf = (caller: Caller) => `${caller.via} ${callerName(caller)} ${caller.chat ? chatKey(caller.chat) : ''}`

/** The latest results that were too long to show at once. Only whoever got one can read on in it. */
export class Overflow {
  readonly #kept = new Map<string, Kept>()
  #size = 0

  /** The text if it fits, else its first part. */
  cap(text: string, maxChars: number, caller: Caller): string {
    if (text.length <= maxChars) return text
    if (caller.tools?.has('read_result') === false)
      return `${text.slice(0, maxChars)}\n[已截断，共 ${text.length} 字；用 offset 和 limit 缩小范围]`
    const id = crypto.randomUUID().slice(0, 8)
    const kept = text.slice(0, KEPT_CHARS / 2)
    this.#kept.set(id, {
      text: kept,
      owner: ownerOf(caller),
      ...privacyOf(caller),
      provenance: caller.provenance,
      pageChars: maxChars - NOTICE_CHARS,
    })
    this.#size += kept.length
    for (const [oldId, old] of this.#kept) {
      if (this.#size <= KEPT_CHARS && this.#kept.size <= KEPT_RESULTS) break
      this.#drop(oldId, old)
    }
    return this.read(id, 0, caller)
  }

  /** Drops the results that show any of these. */
  erase(gone: ReadonlySet<Source>): void {
    for (const [id, kept] of this.#kept)
      if ([...gone].some((source) => kept.provenance?.read.has(source))) this.#drop(id, kept)
  }

  #drop(id: string, { text }: Kept): void {
    this.#kept.delete(id)
    this.#size -= text.length
  }

  privacy(id: string): Privacy | undefined {
    return this.#kept.get(id)
  }

  read(id: string, offset: number, caller: Caller): string {
    const kept = this.#kept.get(id)
    if (kept?.owner !== ownerOf(caller))
      throw new Failure('param', `结果 ${id} 不存在或已过期`, { hint: '重新调用原来的工具' })
    noteRead([...(kept.provenance?.read ?? [])])
    notePersonal(kept.provenance?.isPersonal ?? false)
    // Never end between the halves of a surrogate pair.
    const part = withoutSplitEnd(kept.text.slice(offset, offset + kept.pageChars))
    const end = offset + part.length
    if (end >= kept.text.length) return part
    return `${part}\n[已截断，共 ${kept.text.length} 字；继续读：read_result ${JSON.stringify({ id, offset: end })}]`
  }
}

export const overflow = accountService('overflow', () => new Overflow())
