import { textSegment } from '../../src/qq/segments.ts'

const NAMES = '阿刚 老王 不吃香菜 月亮不睡 Carol 摸鱼大师 小林同学 橘子汽水 咕咕 风起时'.split(' ')
const SUBJECTS = '火锅 新版本 周末爬山 这个副本 期末考试 显卡 那家奶茶 服务器 演唱会 房租'.split(' ')
const LINES = [
  ...'哈哈哈哈 确实 +1 好家伙 真的假的 我也是 笑死 来了来了 ？ 收到'.split(' '),
  ...'有人了解%吗 %我觉得还行吧 %什么时候有消息啊 别提%了，头疼 刚看了一眼%，比上次强多了'.split(' '),
  ...'%的事晚上八点再商量一下 我朋友说%不太靠谱 所以%最后怎么定的 %要花三百多，有点贵 等我下班回去看看%'.split(' '),
]

/** Made-up chat among 40 people over 14 hours, with ids and numbers as long as QQ's own. */
export function busyDay(count: number, start: number, seed = 1) {
  let state = seed
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
  const pick = <Item>(items: Item[], bias = 1) => items[Math.floor(random() ** bias * items.length)] as Item
  const people = Array.from({ length: 40 }, (_, index) => ({
    userId: 100_000_000 + Math.floor(random() * 3e9),
    nickname: `${NAMES[index % NAMES.length]}${index < NAMES.length ? '' : index}`,
    card: '',
    role: index === 3 ? ('admin' as const) : ('member' as const),
  }))
  return Array.from({ length: count }, (_, index) => ({
    type: 'message' as const,
    id: Math.floor(random() * 2 ** 31),
    sequence: index + 1,
    time: new Date(start + Math.floor((index * 14 * 3600) / count) * 1000),
    sender: pick(people, 2),
    segments: [textSegment(pick(LINES).replace('%', pick(SUBJECTS)))],
    isTemporary: false,
  }))
}
