// Makes the newest format's fixture by using the product: `npm run fixture`, which needs bubblewrap.
// Once a format is released its fixture stands for what users have. Raise FORMAT_VERSION and copy its `home/` instead.
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { hostname, tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { exchanges } from '../src/conversation/exchanges.ts'
import { tasks } from '../src/features/tasks/tasks.ts'
import { qqAccount } from '../src/qq/account.ts'
import { groupChat } from '../src/qq/chat.ts'
import { atSegment, textSegment } from '../src/qq/segments.ts'
import { Database, database, FORMAT_VERSION } from '../src/store/database.ts'
import { erasure } from '../src/store/erasure.ts'
import { speaker } from './support/app.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP, OWNER } from './support/chat.ts'
import { toolCall } from './support/model-server.ts'
import { PIXEL } from './support/qq.ts'
import { dump, dumpsOf, hostOnCopy, RECORDED_AT, setDate, storedHome, tablesOf } from './support/stored-home.ts'
import { shell, splitModel } from './support/tasks.ts'

const FIXTURE = storedHome(FORMAT_VERSION)
const until = (condition) => expect.poll(condition).toBeTruthy()

async function ask(player, groupId, userId, text) {
  const before = player.sent.length
  player.say({ groupId, userId, message: [atSegment(player.selfId), textSegment(` ${text}`)] })
  await until(() => player.sent.length > before)
}

async function converse({ sim, account, run }, { talk }) {
  const picture = { type: 'image', data: { file: PIXEL } }
  sim.say({ groupId: GROUP, userId: MEMBER, message: [textSegment('周末去吃火锅'), picture] })
  sim.emit({ post_type: 'notice', notice_type: 'group_recall', self_id: sim.selfId, group_id: GROUP, message_id: 7 })
  sim.requestJoin({ groupId: GROUP, userId: 20009, comment: '想进群' })
  talk({ reasoning: '先查一下', calls: [toolCall('get_group_info')] }, '这里是测试一群')
  await ask(sim, GROUP, MEMBER, '这是哪个群')

  // Enough to overflow the window, so that the first turns are summarised.
  for (const userId of [OWNER, MANAGER, MEMBER]) await ask(sim, OTHER_GROUP, userId, '闲聊'.repeat(250))
  await until(() => account.use(exchanges).summary(groupChat(OTHER_GROUP)))

  sim.dropConnections()
  sim.world.addMessage({ chat: groupChat(GROUP), userId: OTHER, segments: [textSegment('断线时说的')] })
  await until(() => !account.use(qqAccount).online)
  await until(() => sim.connections && account.use(qqAccount).online)
  await run('recall_chat', { group_id: GROUP, query: '断线' })
}

async function useTools({ sim, model, run, account }) {
  const owner = speaker(OWNER)
  await run('save_user_memory', { content: '喜欢绿茶', user_id: MEMBER, group_id: GROUP })
  await run('update_user_memory', { memory_id: 1, content: '喜欢乌龙茶' })
  for (const name of ['小红', '小明']) await run('kg_save_entity', { name, type: 'person' }, owner)
  await run('kg_save_relation', { from_entity: '小红', to_entity: '小明', relation_type: '同学' }, owner)
  await run('set_reminder', { time: '每天8点', message: '喝水' }, owner)
  await run('load_skill', { name: 'weekly', persist_global: true })
  const when = [{ type: 'topic', keywords: ['爬山'] }]
  await run('attention', { action: 'intend', when, minutes: 60, reason: '等消息' }, owner)
  await run('scene_control', { action: 'quiet', seconds: 3600 }, speaker(OWNER, { groupId: OTHER_GROUP }))
  const picture = account.use(database).get('SELECT id FROM message_resources')
  await run('save_emoji', { image_url: picture.id, reason: '点头' }, owner)
  model.endpoints['/guide'] = () => ({ headers: { 'content-type': 'text/plain; charset=utf-8' }, body: '山路很陡' })
  await run('web_read', { url: `${model.url}/guide` }, owner)
  await run('set_group_note', { text: '本群只聊户外' }, owner)
  await run('open_sign_up', { title: '周六徒步', until: '3天后' }, owner)
  await run('set_rule', { on: 'message', words: ['加V'], strikes: 2, mute: 600 }, owner)
  sim.say({ groupId: GROUP, userId: OTHER, message: '加V有优惠' })
  await run('summarize_chat', { group_id: OTHER_GROUP })
  await run('knowledge', { query: '广告' })
}

async function delegate({ run, account }, { work }) {
  work(shell('echo 三个人 > out/list.txt'), '共三人')
  await run('delegate', { goal: '汇总报名', deliverable: '一份名单' }, speaker(MEMBER))
  await expect.poll(() => account.use(tasks).find(1)).toMatchObject({ status: 'done' })
  await until(() => account.use(database).get('SELECT is_announced FROM tasks').is_announced)
}

/** The official API's second answer comes after QQ's allowance for replies has ended, and is held. */
async function useOtherProtocols({ milky, official }, { talk }) {
  await until(() => milky.connections)
  await ask(milky, undefined, OWNER, 'Milky 在吗')
  await ask(official, GROUP, MEMBER, '官方机器人在吗')
  talk(() => {
    for (const allowance of official.platform.allowances.values()) allowance.endsAt = 0
    return '来晚了'
  })
  official.say({ groupId: GROUP, userId: OTHER, message: [atSegment(official.selfId), textSegment(' 还在吗')] })
}

test('a row in every table', async () => {
  setDate(RECORDED_AT)
  const host = await hostOnCopy(FIXTURE, { isNew: true })
  const { sim, home, account } = host
  rmSync(join(home, 'data/tasks'), { recursive: true, force: true })
  const script = splitModel(host.model)
  for (const step of [converse, useTools, delegate, useOtherProtocols]) await step(host, script)

  const mistake = sim.say({ groupId: OTHER_GROUP, userId: OTHER, message: '说错了' })
  await until(async () => (await host.text('recall_chat', { group_id: OTHER_GROUP, query: '说错' })).includes('说错了'))

  const [db, index] = [account.use(database), new Database(join(home, 'data/cache/knowledge.db'))]
  onTestFinished(() => index.close())
  const emptyIn = (each) =>
    tablesOf(each).flatMap(({ name, type }) => (type === 'view' || each.get(`SELECT 1 FROM "${name}"`) ? [] : name))
  await expect.poll(() => [db, index].flatMap(emptyIn)).toEqual(['index_residue'])
  await until(() => db.get('SELECT 1 FROM tool_texts_embedding WHERE low = 1'))
  // A cache, which would be most of the fixture.
  db.run('DELETE FROM tool_texts WHERE id > 3')

  // That last table has rows only between a recall and the scrub that follows it.
  const erased = new Promise((resolve) => account.use(erasure).erased.on(resolve))
  sim.recall(mistake)
  await erased
  expect(emptyIn(db)).toEqual([])

  const dumps = [db, index].map(dump)
  for (const text of [tmpdir(), import.meta.dirname, hostname(), 'sk-scripted', '-token']) {
    expect(dumps.filter((sql) => sql.includes(text)).length, text).toBe(0)
  }
  for (const [at, file] of Object.values(dumpsOf(FIXTURE)).entries()) writeFileSync(file, dumps[at])
  rmSync(join(FIXTURE, 'home/data/tasks'), { recursive: true, force: true })
  cpSync(join(home, 'data/tasks'), join(FIXTURE, 'home/data/tasks'), { recursive: true })
})
