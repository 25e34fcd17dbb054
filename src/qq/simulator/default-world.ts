import { HOUR, MINUTE } from '../../core/time.ts'
import { type GroupRole, groupChat } from '../chat.ts'
import { textSegment } from '../segments.ts'
import { ROOT_FOLDER, World } from './world.ts'

const JOINED = 1_759_136_000_000
const LAST_ACTIVE = 1_760_000_000_000
const NICKNAMES = { 20001: '群主甲', 20002: '管理乙', 20003: '小红', 20004: '小明', 20005: 'Carol', 20009: '路人丙' }

type Seat = [userId: number, role: GroupRole, card?: string]

/** The groups, people, old messages and files of the wire recordings. */
export function defaultWorld({ selfId: bot = 10001, signedMessageIds = true } = {}): World {
  const world = new World({ userId: bot, nickname: '测试机器人' }, { signedMessageIds })
  for (const [userId, nickname] of Object.entries(NICKNAMES)) world.addPerson({ userId: Number(userId), nickname })
  world.addFriend({ ...world.person(20001), remark: '老甲' })
  world.addFriend(world.person(20003))
  world.friends.delete(bot)

  const addGroup = (id: number, name: string, seats: Seat[]) => {
    const group = world.addGroup({ id, name })
    // The bot's seat is the first, and holds even if its number is also that of someone below.
    for (const [userId, role, card] of seats.filter(([userId], index) => index === 0 || userId !== bot)) {
      world.addMember(id, { ...world.person(userId), role, card, joinTime: JOINED, lastSentTime: LAST_ACTIVE })
    }
    return group
  }
  const first = addGroup(300001, '测试一群', [
    [bot, 'owner', '机器人'],
    [20002, 'admin', '值班乙'],
    [20003, 'member', '红红'],
    [20004, 'member'],
    [20005, 'member'],
  ])
  addGroup(300002, '测试二群', [
    [bot, 'member'],
    [20001, 'owner'],
    [20003, 'member'],
    [20004, 'member'],
  ])
  addGroup(300003, '测试三群', [
    [bot, 'member'],
    [20001, 'owner'],
  ])

  const addOldMessage = (groupId: number, userId: number, number: number) => {
    const segments = [textSegment(`旧消息 ${number}`)]
    world.addMessage({
      chat: groupChat(groupId),
      userId,
      segments,
      time: LAST_ACTIVE - HOUR + number * MINUTE,
      backlog: true,
    })
  }
  for (let number = 1; number <= 12; number++) addOldMessage(300001, number % 2 ? 20003 : 20004, number)
  for (let number = 1; number <= 3; number++) addOldMessage(300002, 20003, number)

  const addFile = (id: string, name: string, folderId: string, text: string) => {
    const { name: content, size } = world.media.addBytes(Buffer.from(text), '')
    first.files.set(id, { id, name, folderId, size, content, userId: 20003, time: LAST_ACTIVE })
  }
  first.folders.set('/folder-1', { id: '/folder-1', name: '资料', userId: 20002, time: LAST_ACTIVE })
  addFile('/file-1', '说明.txt', ROOT_FOLDER, '这是模拟器里的测试群。\n')
  addFile('/file-2', '会议记录.txt', '/folder-1', '下周一九点开会。\n')
  return world
}
