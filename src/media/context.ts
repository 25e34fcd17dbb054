import type { Scope } from '../core/scope.ts'
import type { QQ } from '../qq/qq.ts'

/** What reading media needs; a `ToolContext` will do. `qq` is used only for media that came in a message. */
export interface MediaContext {
  readonly scope: Scope
  readonly qq: QQ
  /** Downloads have no time limit but this. */
  readonly signal: AbortSignal
}

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>
