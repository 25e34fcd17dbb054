import { auditSink } from '../../src/audit/record.ts'
import { openBare } from '../../src/host/bare.ts'
import { onebotConnection } from '../../src/qq/onebot/protocol.ts'
import { startSimulator } from '../../src/qq/simulator/simulator.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import { catalog } from '../../test/support/catalog.ts'
import { seeded } from '../support/chatter.ts'
import { percentile, timeEach, tokens } from '../support/measure.ts'

const OWNER = { via: 'cli', role: 'owner' }
const group_id = 300009
const MEMBERS = 3000
const QUERIES = 500

const WORDS =
  '小 阿 夜 风 猫 鱼 星河 晚安 柠檬 半夏 不吃香菜 摸鱼 咸鱼 南山 北 橘子 汽水 云 雨 酱 同学 Leo momo Kiki 233 ✨ 🐟'.split(
    ' ',
  )
const SURNAMES = [...'王李张刘陈杨黄赵吴周']
const GIVEN_NAMES = '伟 芳 娜 敏 静 强 磊 洋 子涵 雨欣 浩然 思远'.split(' ')

/** Numbers of nine or ten digits, nicknames of one to three words, and a card for two in five. */
function addMembers(world) {
  const random = seeded(4)
  const pick = (items) => items[Math.floor(random() * items.length)]
  world.addGroup({ id: group_id, name: '大群' })
  return Array.from({ length: MEMBERS - 1 }, (_, index) =>
    world.addMember(group_id, {
      userId: 100_000_000 + Math.floor(random() * 3_800_000_000),
      nickname: Array.from({ length: 1 + Math.floor(random() * 3) }, () => pick(WORDS)).join(''),
      card: random() < 0.4 ? pick(SURNAMES) + pick(GIVEN_NAMES) : '',
      role: index < 5 ? 'admin' : 'member',
    }),
  )
}

export default async function () {
  const sim = await startSimulator({ dialect: 'napcat', token: 'benchmark' })
  const members = addMembers(sim.world)
  const { root, account } = openBare(catalog, onebotConnection({ ws_url: sim.wsUrl, access_token: sim.token }))
  account.provide(auditSink, () => {})
  async function call(name, args) {
    const outcome = await account.use(pipeline).call(name, { group_id, ...args }, OWNER)
    if (!outcome.ok) throw outcome.failure
    return outcome.text
  }
  try {
    const listed = tokens(await call('get_group_member_list', { limit: 100 }))
    const keywordFor = (index) => {
      const { nickname, card, userId } = members[(index * 7) % members.length]
      return [nickname, card || '查无此人', String(userId).slice(2, 7)][index % 3]
    }
    const searches = await timeEach(QUERIES, (index) => call('search_group_member', { keyword: keywordFor(index) }))
    return [
      { name: '100 members', value: listed, unit: 'tokens', baseline: 'chatai-plugin 5,362', atMost: 1500 },
      {
        name: '`search_group_member` among 3,000, cached, p95',
        value: percentile(searches, 0.95),
        unit: 'ms',
        atMost: 5,
      },
      {
        name: `Member lists fetched for those ${QUERIES} searches`,
        value: sim.received('get_group_member_list').length,
        unit: '',
        atMost: 1,
      },
    ]
  } finally {
    await root.close()
    await sim.close()
  }
}
