import { logger } from '../core/log.ts'
import { accountService, type Disposer } from '../core/scope.ts'
import type { Chat } from '../qq/chat.ts'

export interface TurnTopic {
  chat: Chat
  /** Absent in a turn that nobody asked for, which gets no personal data. */
  userId: number | undefined
  /** The words that woke the turn. */
  text: string
  /** A source calls this when it adds the caller's own memories. Without it, it adds none. */
  onPersonal?(): unknown
}

/** Returns lines for the model, each of which the whole chat may see. They are paid for in every turn: keep them few. */
export type ContextSource = (topic: TurnTopic) => string[] | Promise<string[]>

/** What features add to a turn, such as recalled memories. It goes last in the prompt and stays out of history. */
export const turnContext = accountService('turn context', (scope) => {
  const sources = new Set<ContextSource>()
  const read = async (source: ContextSource, topic: TurnTopic) => {
    try {
      return await source(topic)
    } catch (error) {
      scope.use(logger).warn('没能补充本轮的上下文', error)
      return []
    }
  }
  return {
    add(source: ContextSource): Disposer {
      sources.add(source)
      return () => sources.delete(source)
    },
    async gather(topic: TurnTopic): Promise<string[]> {
      return (await Promise.all([...sources].map((source) => read(source, topic)))).flat()
    },
  }
})
