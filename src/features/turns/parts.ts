import { createHash } from 'node:crypto'
import { maskedJson } from '../../core/secrets.ts'
import { DAY } from '../../core/time.ts'
import { type AnsweredCall, type Message, type Prompt, reasoningOf, type ToolDescription } from '../../llm/messages.ts'
import type { Database } from '../../store/database.ts'

/** A message of a request, without the bytes of attachments and the fields that only a provider can read. */
export interface ShownMessage {
  role: Message['role']
  text: string
  reasoning?: string
  calls?: Omit<AnsweredCall, 'native'>[]
  attachments?: string[]
}

export interface ShownRequest {
  system: string
  tools: readonly ToolDescription[]
  messages: ShownMessage[]
}

/** The ids of a request's parts: system, tools, messages. The first `shared` are those of the request before. */
export interface StoredRequest {
  toolCount: number
  shared: number
  more: number[]
}

function showMessage(message: Message): ShownMessage {
  const { role, text } = message
  if (role === 'user') return { role, text, attachments: message.attachments?.map(({ mediaType }) => mediaType) }
  const reasoning = reasoningOf(message) || undefined
  return { role, text, reasoning, calls: message.calls.map(({ native: _, ...call }) => call) }
}

export function showRequest({ system = '', tools = [], messages }: Prompt): ShownRequest {
  return { system, tools, messages: messages.map(showMessage) }
}

/** Stores requests piece by piece, so that what they have in common is stored once. */
export class Parts {
  readonly #db: Database
  /** History and tools are the same objects from turn to turn, so most need no hashing. */
  #known = new WeakMap<object, { among: string; id: number }>()
  #system = { text: '' }

  constructor(db: Database) {
    this.#db = db
  }

  /** Call it whenever parts may have gone from the table. */
  forget(): void {
    this.#known = new WeakMap()
  }

  /** Messages are shared only within a `lineage`: among turns that are erased, and kept, along with the first. */
  store(prompts: Prompt[], turnId: number, lineage: string): StoredRequest[] {
    const day = Math.floor(Date.now() / DAY)
    const today = String(day)
    let before: number[] = []
    return prompts.map(({ system = '', tools = [], messages }) => {
      const ids = [
        this.#idOf(this.#systemAs(system), today, () => this.#insert(today, system, null, day)),
        ...tools.map((tool) => this.#idOf(tool, today, () => this.#insert(today, tool, null, day))),
        ...messages.map((each) =>
          this.#idOf(each, lineage, () => this.#insert(lineage, showMessage(each), turnId, null)),
        ),
      ]
      const differs = ids.findIndex((id, index) => id !== before[index])
      const shared = differs < 0 ? ids.length : differs
      before = ids
      return { toolCount: tools.length, shared, more: ids.slice(shared) }
    })
  }

  load(requests: StoredRequest[], index: number): ShownRequest | undefined {
    const request = requests[index]
    if (!request) return undefined
    let ids: number[] = []
    for (const { shared, more } of requests.slice(0, index + 1)) ids = [...ids.slice(0, shared), ...more]
    const sql = 'SELECT body FROM json_each(?) CROSS JOIN turn_parts ON turn_parts.id = value ORDER BY key'
    const [system, ...rest] = this.#db
      .all<{ body: string }>(sql, JSON.stringify(ids))
      .map(({ body }) => JSON.parse(body))
    if (rest.length + 1 < ids.length) return undefined
    return { system, tools: rest.slice(0, request.toolCount), messages: rest.slice(request.toolCount) }
  }

  /** An object that stands for the system prompt for as long as that stays the same. */
  #systemAs(text: string): object {
    if (this.#system.text !== text) this.#system = { text }
    return this.#system
  }

  #idOf(value: object, among: string, insert: () => number): number {
    const known = this.#known.get(value)
    if (known?.among === among) return known.id
    const id = insert()
    this.#known.set(value, { among, id })
    return id
  }

  #insert(among: string, value: unknown, turnId: number | null, day: number | null): number {
    const body = maskedJson(value)
    const hash = createHash('sha256').update(`${among}\n${body}`).digest().subarray(0, 16)
    return (
      this.#db.get<{ id: number }>('SELECT id FROM turn_parts WHERE hash = ?', hash)?.id ??
      this.#db.run('INSERT INTO turn_parts VALUES (NULL, ?, ?, ?, ?)', hash, turnId, day, body).id
    )
  }
}
