import type { Chat } from '../../../../src/qq/chat.ts'
import type { Place } from '../../../../src/runtime/place.ts'
import type { Creator } from '../../../../src/runtime/standing-rights.ts'
import { useGroups, usePeople, usePlaces } from '../../api/names.ts'

export const Person = ({ id }: { id: number }) => usePeople([id]).labelOf(id)

export const PlaceName = (place: Place) => usePlaces([place])(place)

/** Says where a reminder or a task belongs, and who asked for it. */
export function Origin({ chat, creator }: { chat?: Chat; creator: Creator }) {
  const { labelOf } = useGroups()
  return (
    <>
      {chat?.type === 'group' && `${labelOf(chat.id)} · `}
      {chat?.type === 'private' && (
        <>
          <Person id={chat.id} />
          的私聊 ·{' '}
        </>
      )}
      创建者：{creator.userId ? <Person id={creator.userId} /> : (creator.token ?? '主人')}
    </>
  )
}
