import { DAY, HOUR, MINUTE } from '../../src/core/time.ts'
import { chatter } from '../support/chatter.ts'

export const [OWNER, MANAGER, MEMBER] = [20001, 20002, 20003]
export const GROUPS = [300001, 300002, 300003]
export const [GROUP] = GROUPS
export const FIRST_REGULAR = 41_000

const SURNAMES = [...'赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许']
const HANDLES = '在路上 不熬夜 爱吃鱼 的猫 同学 老师 摸鱼中 想放假 打工人 看海 学长 喝奶茶 在跑步 会画画'.split(' ')
const TOPICS = '活动照片 报名表 会议纪要 课件 路线图 预算 歌单 攻略 通讯录 值班表'.split(' ')

export function addFile(world, id, name, folderId = '/') {
  const { name: content, size } = world.media.addBytes(Buffer.from(name.repeat(500)), '')
  world.group(GROUP).files.set(id, { id, name, folderId, size, content, userId: MEMBER, time: Date.now() - DAY })
}

export const smallGroups = (scale) => Array.from({ length: 10 * scale }, (_, index) => 310_000 + index)

/** Grows the simulator's three groups to a usual size, or `scale` times that: 200 members each, and 30 files in one. */
export function settle(world, scale = 1) {
  const now = Date.now()
  const { random } = chatter(7)
  for (const [order, groupId] of GROUPS.entries()) {
    for (const member of world.group(groupId).members.values()) member.lastSentTime = now
    for (let index = 0; index < 200 * scale; index++) {
      const number = order * 150 * scale + index
      const nickname = SURNAMES[number % 20] + HANDLES[number % 14] + (number < 140 ? '' : number)
      const lastSentTime = now - (index % 25 === 24 ? 100 + random() * 200 : 1 + random() * 25) * DAY
      world.addMember(groupId, { userId: FIRST_REGULAR + number, nickname, joinTime: now - 400 * DAY, lastSentTime })
    }
  }
  world.addMember(GROUP, { ...world.person(OWNER), joinTime: now - 400 * DAY, lastSentTime: now })
  for (let index = 0; index < 50 * scale; index++) world.addFriend(world.person(FIRST_REGULAR + index))
  for (const [index, id] of smallGroups(scale).entries()) world.addGroup({ id, name: `兴趣小组${index}` })
  for (let index = 0; index < 30 * scale; index++) {
    addFile(world, `/${crypto.randomUUID()}`, `${TOPICS[index % 10]}-第${1 + Math.floor(index / 10)}期.pdf`)
  }
}

const REMARKS = [
  '今晚有人打游戏吗',
  '我还在加班，你们先开',
  '这家店的牛肉面真不错，下次一起去',
  '收到',
  '地铁又晚点了，估计要迟到十分钟',
  '哈哈哈哈这也太真实了',
  '有没有人知道那个表格在哪填',
  '周末降温，大家多穿点',
]

/** The nth remark of the group's everyday talk. */
export const remark = (index) => ({
  groupId: GROUP,
  userId: FIRST_REGULAR + ((index * index) % 23),
  message: REMARKS[index % REMARKS.length],
})

/** The past few hours of that talk, with `planted` in the middle of it. */
export function talk(sim, count, planted = []) {
  const remarks = Array.from({ length: count }, (_, index) => remark(index))
  remarks.splice(count / 2, 0, ...planted)
  for (const [index, said] of remarks.entries()) {
    sim.say({ groupId: GROUP, ...said, time: Date.now() - MINUTE - (1 - index / remarks.length) * 3 * HOUR })
  }
}
