import { Failure } from '../../core/failure.ts'
import type { Chat } from '../../qq/chat.ts'
import type { AiCharacter } from '../../qq/operations/media.ts'
import type { QQ } from '../../qq/qq.ts'

/** QQ lists its voices only to a group, though they are the same in all. */
export async function charactersFor(qq: QQ, chat: Chat | undefined): Promise<AiCharacter[]> {
  const groupId = chat?.type === 'group' ? chat.id : (await qq.api.listGroups())[0]?.group_id
  if (groupId) return qq.api.aiCharacters(groupId)
  throw new Failure('unsupported', 'QQ 的 AI 语音只能通过群使用，而机器人不在任何群里')
}

export const characterNamed = (all: AiCharacter[], wanted: string): AiCharacter | undefined =>
  all.find(({ id }) => id === wanted) ?? all.find(({ name }) => name === wanted)

export function noSuchCharacter(all: AiCharacter[], wanted: string): Failure {
  return new Failure(
    'param',
    `没有叫 ${wanted} 的音色，可用的有：${all.map(({ name }) => name).join('、') || '（无）'}`,
  )
}

/** The id for a voice's id or name. QQ's ids are taken on trust, since it does not list them all. */
export async function characterId(qq: QQ, groupId: number, wanted: string): Promise<string> {
  if (/^[\w-]+$/.test(wanted)) return wanted
  const all = await qq.api.aiCharacters(groupId)
  const found = characterNamed(all, wanted)
  if (!found) throw noSuchCharacter(all, wanted)
  return found.id
}

export const characterRow = ({ id, name, category }: AiCharacter) => ({ character: id, name, category })
