import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, testChat } from '../../../test/support/chat.ts'
import { toolCall } from '../../../test/support/model-server.ts'
import { replySegment, textSegment } from '../../qq/segments.ts'
import { Count } from './count.ts'
import { signUps } from './store.ts'

/** The list after lines of `name: words`, each `seconds` after the last. */
function listAfter(lines, { seconds = 5, ...question } = {}) {
  const signUp = { title: '周六爬山', options: [], announcement: 1, afterRecord: 0, lastRecord: null, ...question }
  const count = new Count([{ ...signUp, openedAt: 0, closesAt: Number.POSITIVE_INFINITY }], 1)
  for (const [index, line] of ['\x01: 通知', ...lines].entries()) {
    const [nickname, text] = line.split(/: (.*)/s)
    const sender = { userId: nickname.codePointAt(0), nickname, card: '' }
    const time = new Date(index * seconds * 1000)
    count.take({ id: index + 1, record: index + 1, time, sender, segments: [textSegment(text)] })
  }
  const [{ entries, unsure }] = count.lists
  const counted = [...entries.values()].map(({ name, people, choices }) => `${name}${choices.join('') || people}`)
  return [...counted, ...[...unsure.values()].map(({ name }) => `${name}?`)].join(' ')
}

const readings = (words, after, question?) =>
  words.split('|').filter((text) => listAfter([...after.before, `甲: ${text}`], question) !== after.is)

test('replies to a sign-up are read as people write them, and talk about it is not', () => {
  const alone = (is) => ({ before: [], is })
  const entered = (is) => ({ before: ['甲: 报名'], is })
  expect([
    ...readings(
      '+1|＋１|➕1|加一|1|111|我|我！|我也去|报名|我要报名～|报名+1|算我一个|带上我|好的，我参加|报名，晚点到|周六爬山+1|1. 甲|我报名参加',
      alone('甲1'),
    ),
    ...readings(
      '报名 2人|报名两个人|+2|+1 带一个朋友|报名，带家属|我和老婆报名|2人|报名（1大1小）|我报2个|1、甲 2人',
      alone('甲2'),
    ),
    ...readings(
      '我觉得不错|都来报名|接龙 买水果|周六爬山\n1. 带水\n2. 带伞|报名截止了|怎么报名|报名吗？|+10086|我不报名|我不去|报名的人好多|我先睡了|1点集合|我 服了|取消|2|1. 打开设置\n2. 重启|1.5 倍速',
      alone(''),
    ),
    ...readings('取消|取消报名|不去了|我不去了，要加班|抱歉，临时有事去不了了|-1|周六爬山我不参加了', entered('')),
    ...readings('他不去了|可以取消吗|不去了？|活动取消了|+1', entered('甲1')),
    ...readings('改成3人|报名 3人', entered('甲3')),
  ]).toEqual([])
})

test('what may be an answer, and cannot be read, is owned up to and never counted as certain', () => {
  const after = (is, ...before) => ({ before, is })
  expect([
    ...readings(
      '報名|报名报名|来！|甲报名|来了来了，报名|冲！算上我|我可以|我去|占个坑|+1+1|报名 3份|报名 18|报名，能带3个人|①甲|1甲',
      after('甲1'),
    ),
    ...readings('报名 我+老公+娃|我们一家三口都来|报名，带爸妈|我和两个室友都去', after('甲3')),
    ...readings('报名 待定|帮小李报个名|我想报名来着', after('甲?')),
    ...readings('我们报名|报名，还有个朋友|1. 甲+1', after('甲1 甲?')),
    ...readings('鸽了鸽了|把我去掉吧|请个假', after('', '甲: 报名')),
    ...readings('再加一个人', after('甲3', '甲: 报名 2人')),
    ...readings('我老婆不去了，就我一个', after('甲1', '甲: 我和老婆报名')),
    ...readings('-1|要是下雨我就不去了|不去了，开玩笑的', after('甲2 甲?', '甲: 报名 2人')),
    ...readings('俺也一样', after('乙1 甲1', '乙: 报名')),
    ...readings('+1', after('甲?', '乙: 报名', '乙: 不去了')),
    ...readings('+1|1|我去', after('甲?', '乙: 这家店真难吃')),
    ...readings('1.乙 2.甲|1.乙，2.甲', after('乙1 甲1', '乙: 1.乙')),
  ]).toEqual([])
  const days = { options: ['周五晚上', '周六', '周日'], isMultiple: true }
  expect([
    ...readings('周五|必须周五|周六要上班，周五可以', after('甲0'), days),
    ...readings('都行|ABC', after('甲012'), days),
    ...readings('不选A了，选C|选A，不对，选C', after('甲2', '甲: A'), days),
    ...readings('C', after('甲0 甲?', '甲: A'), days),
    ...readings('+1', after('乙1 甲1', '乙: 周六'), days),
    ...readings('看哪吒吧|哪吒哪吒', after('甲0'), { options: ['哪吒', '封神'] }),
    ...readings('赞成|舉雙手同意', after('甲0'), { options: ['同意', '不同意'] }),
  ]).toEqual([])
})

test('a reason, a total or a courtesy beside an answer does not hide it', () => {
  const after = (is, ...before) => ({ before, is })
  expect([
    ...readings('哈哈哈那必须参加|甲 13800000000', after('甲1')),
    ...readings('我和我对象两个人|好的谢谢，我们报名，两个人|报名，和朋友共2人', after('甲2')),
    ...readings('报名，带老婆两个孩子', after('甲4')),
    ...readings('报名，带家属2人', after('甲1 甲?')),
    ...readings('报名[呲牙]|朵朵家3人|先占个位，不一定能去|我看看课表再说|冲', after('甲?')),
    ...readings('大家记得报名哦|想参加的|报名链接发一下|再说了这也不贵', after('')),
    ...readings(
      '不好意思 周六临时要加班 去不了了|抱歉，和实验课冲突了，退出|鸽了鸽了，女朋友喊我',
      after('', '甲: 报名'),
    ),
    ...readings('我们不去了|不去了，孩子病了', after('', '甲: 报名 2人')),
    ...readings('老婆有事不去了|抱歉，孩子发烧，去不了了|抱歉，要是下雨，就不去了', after('甲2 甲?', '甲: 报名 2人')),
    ...readings('黑的', after('甲?'), { options: ['黑色', '白色'] }),
  ]).toEqual([])
})

test('votes are read as people write them', () => {
  const vote = { options: ['火锅', '烧烤', '不去了', 'KFC'] }
  const after = (is) => ({ before: ['甲: 选A'], is })
  expect([
    ...readings(
      'B|ｂ|2|选B|我选 b 吧|改成B|还是烧烤吧|投烧烤一票|烧烤+1|B.烧烤|选第二个|选B，离得近',
      after('甲1'),
      vote,
    ),
    ...readings('烧烤太贵了|选B吗|B站见|bad|aa|22|6|不选B|选B的是谁|+1', after('甲0'), vote),
    ...readings('不去了', after('甲2'), vote),
    ...readings('弃权|取消投票|取消', after(''), vote),
    ...readings('选BD', after('甲0 甲?'), vote),
    ...readings('选BD|b d|烧烤和kfc|2、4', after('甲13'), { ...vote, isMultiple: true }),
  ]).toEqual([])
})

test('a copied list adds its new lines, and a bare word far from the sign-up is not counted', () => {
  const copy = (name, ...lines) =>
    `${name}: #接龙\n周六爬山\n${lines.map((line, at) => `${at + 1}. ${line}`).join('\n')}`
  const start = [copy('甲', '甲'), copy('乙', '甲', '老李 2人'), copy('丙', '甲', '丙', '张三')]
  expect(listAfter(start)).toBe('甲1 乙2 丙1 张三1')
  expect(listAfter([...start, '甲: 不去了', copy('丁', '甲', '老李 2人', '丁'), copy('丙', '甲', '丁')])).toBe(
    '乙2 张三1 丁1',
  )
  expect(listAfter(['甲: #接龙\n买水果\n1. 甲'])).toBe('')
  expect(listAfter(['甲: 谁有充电器', '乙: 我', '丙: 报名', '丁: +1'])).toBe('丙1 丁1 乙?')
  expect(listAfter([...Array(9).fill('甲: 这游戏真难'), '乙: +1', '丙: 我也去'], { seconds: 60 })).toBe('乙? 丙?')
  expect(listAfter([...Array(9).fill('甲: 这游戏真难'), '丙: 我也去'], { seconds: 600 })).toBe('丙1')
  expect(listAfter(['甲: +1', '\x01: 要禁言乙吗？回复确认', '甲: 取消'])).toBe('甲1')
})

test('one request opens one, and the tally needs no model, follows recalls and outlasts the process', async () => {
  const { ask, say, sim, command, sentTo, model, text, heard, home, account } = await testChat()
  const open = (args) => [toolCall('call_tool', { name: 'open_sign_up', arguments: args, done: '[不回复]' })]
  await ask(MEMBER, '发起个接龙，周六爬山，限两人', open({ title: '周六爬山', places: 2 }))
  expect(model.requests[0].raw).toContain('open_sign_up(')
  expect(sentTo(GROUP)).toEqual([expect.stringMatching(/^报名：周六爬山\n.*限 2 人/)])
  const announcement = account.use(signUps).inGroup(GROUP)[0].announcement
  const vote = await text('open_sign_up', { group_id: GROUP, title: '晚饭', until: '明天', options: ['火锅', '烧烤'] })
  expect(vote).toMatch(/2 号.*23:59 截止/)

  say(OTHER, [replySegment(announcement), textSegment('+1')])
  const recalled = say(MANAGER, '报名')
  say(20005, '报名 2人')
  const chosen = say(OTHER, '选B')
  say(MANAGER, [replySegment(chosen), textSegment('+1')])
  say(MEMBER, '报名', OTHER_GROUP)
  expect(await command(20005, '#统计')).toMatch(/共 2 人投票\nA. 火锅 0 票\nB. 烧烤 2 票：.*\n另有报名“周六爬山”/)
  expect(await command(20005, '#统计 1')).toMatch(/共 4 人，限 2 人\n1.*\n2.*\n3.*（2 人，候补）/)
  expect(model.requests).toHaveLength(1)

  sim.recall(recalled)
  await heard()
  expect(await text('recall_chat', { group_id: GROUP, query: '候补' })).toContain('没有消息')
  expect(await text('close_sign_up', { id: 1 }, speaker(OTHER))).toMatch(/^\[失败:denied\]/)
  expect(await text('get_tally', { id: 1 }, speaker(OTHER, { groupId: OTHER_GROUP }))).not.toContain('爬山')
  expect(await text('close_sign_up', { id: 1 }, speaker(MEMBER))).toContain('已截止')
  say(MANAGER, '报名')
  await heard()
  await text('get_tally', { group_id: GROUP })
  const later = await (await testApp({ home })).run('get_tally', { group_id: GROUP, id: 1 })
  expect(later).toMatchObject({ is_open: false, people: 3, entries: [{ user_id: OTHER }, { user_id: 20005 }] })
})
