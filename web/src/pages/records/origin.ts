import type { Chat } from '../../../../src/qq/chat.ts'
import type { Creator } from '../../../../src/runtime/standing-rights.ts'
import { useGroups } from '../../api/names.ts'

/** Says where a reminder or a task belongs, and who asked for it. */
export function useOrigin() {
  const { labelOf } = useGroups()
  return ({ chat, creator }: { chat?: Chat; creator: Creator }) => {
    const where = chat ? [chat.type === 'group' ? labelOf(chat.id) : `${chat.id} 的私聊`] : []
    return [...where, `创建者：${creator.userId ?? creator.token ?? '主人'}`].join(' · ')
  }
}
