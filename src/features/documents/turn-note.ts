import { turnContext } from '../../conversation/turn-context.ts'
import type { Scope } from '../../core/scope.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { callerOfTopic } from '../personas/restriction.ts'
import { catalogue } from './catalogue.ts'
import { nameOf } from './shelves.ts'

const DOCUMENTS_NAMED = 5

/** Tells each turn of the documents that it could search. */
export function offerDocumentsToTurns(account: Scope): void {
  account.onClose(
    account.use(turnContext).add((topic) => {
      const shelved = account.use(catalogue)
      const files = shelved.shelvesOf(topic.chat).flatMap((shelf) => shelved.lastSeen(shelf))
      if (files.length === 0 || !account.use(pipeline).allows('knowledge', callerOfTopic(account, topic))) return []
      const newest = files.sort((a, b) => +b.modified - +a.modified).slice(0, DOCUMENTS_NAMED)
      return [`有 ${files.length} 份资料可用 knowledge(query) 检索，最近更新：${newest.map(nameOf).join('、')}`]
    }),
  )
}
