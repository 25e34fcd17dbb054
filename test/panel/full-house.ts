import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { activity } from '../../src/activity/activity.ts'
import { outputs } from '../../src/features/tasks/outputs.ts'
import { tasks } from '../../src/features/tasks/tasks.ts'
import { database } from '../../src/store/database.ts'
import { GROUP, MANAGER, MEMBER, OTHER, OTHER_GROUP } from '../support/chat.ts'
import { toolCall } from '../support/model-server.ts'
import { testPanel } from './support.ts'

/** Markup that would run or show if anyone's text were taken for HTML. */
export const MARKUP = '<img src=x onerror=alert(1)><b>粗</b>'

const ENTITIES = {
  小红: 'person',
  小明: 'person',
  杭州: 'place',
  团子: 'thing',
  考研: 'event',
  摄影: 'concept',
  [MARKUP]: 'thing',
}
const RELATIONS = ['小红 住在 杭州', '小红 养了 团子', '小明 准备 考研', '小明 认识 小红', '小明 喜欢 摄影']

/** A task that has delivered one file, without having run. */
export async function finishedTask(account, name, text) {
  const store = account.use(tasks)
  const task = { creator: {}, isPrivate: false, goal: '汇总销售' }
  const id = store.add(task, task.goal, (folder) => mkdirSync(join(folder, 'inputs'), { recursive: true }))
  store.cancel(id)
  await account.use(outputs).replace(id, [{ name, bytes: Buffer.from(text) }])
  return id
}

/** A host with something on every page. */
export async function fullHouse(config = {}) {
  const host = await testPanel({
    config: {
      groups: {
        [GROUP]: { tools: { web: 'manager', kick_member: 'off' }, grants: { [MEMBER]: ['set_group_card'] } },
        [OTHER_GROUP]: { persona: 'cat' },
      },
      blocked: [20005],
      mcp_tokens: [{ name: '桌面助手', token: 'token-of-the-desktop', role: 'admin', groups: [GROUP] }],
      mcp: { broken: { transport: { type: 'stdio', command: 'no-such-program' }, groups: [GROUP] } },
      ...config,
    },
    files: {
      'data/personas/cat/persona.yaml': 'name: 团子\naliases: [猫猫]\ntools: [web, react]\n',
      'data/tools/hello.js': `export default { name: 'hello', description: ${JSON.stringify(`问好 ${MARKUP}`)}, handler: () => '你好' }`,
      'data/knowledge/群规.md': '# 群规\n\n不许发广告。',
      'data/skills/report/SKILL.md': `---\ndescription: 写周报 ${MARKUP}\n---\n先读聊天记录。`,
      'data/tools/broken.js': 'export default {',
    },
  })
  const { account, ask, run, sim } = host
  sim.world.group(OTHER_GROUP).name = MARKUP
  const mute = toolCall('mute_member', { user_id: OTHER, duration: 600 })
  await ask(MEMBER, '禁言小明', [mute, '你没有这个权限。'])
  await ask(MANAGER, '禁言小明', [mute, '好了。'])
  for (const content of ['对花生过敏', '三月五日过生日', MARKUP])
    await run('save_user_memory', { user_id: MEMBER, content })
  for (const [name, type] of Object.entries(ENTITIES)) await run('kg_save_entity', { name, type })
  for (const [from_entity, relation_type, to_entity] of RELATIONS.map((text) => text.split(' '))) {
    await run('kg_save_relation', { from_entity, relation_type, to_entity })
  }
  await run('kg_update_entity', { entity_id: 'e1', properties: { 职业: '设计师' } })
  await ask(MEMBER, '提醒我', [toolCall('set_reminder', { time: '每天8点', message: `吃药 ${MARKUP}` }), '好。'])
  await run('set_rule', { group_id: GROUP, on: 'message', words: [MARKUP], recall: true })

  const store = account.use(tasks)
  const id = store.add(
    { chat: { type: 'group', id: GROUP }, creator: { userId: MANAGER }, isPrivate: false, goal: MARKUP },
    '统计报名表',
  )
  store.cancel(id)
  for (let daysAgo = 1; daysAgo < 7; daysAgo++) {
    for (const [dimension, subject] of [
      ['group', OTHER_GROUP],
      ['user', OTHER],
    ]) {
      const counts = [((daysAgo * 37) % 50) + 10, daysAgo * 3, daysAgo % 3]
      account
        .use(database)
        .run(
          'INSERT INTO activity VALUES (?, ?, ?, ?, ?, ?)',
          dimension,
          account.use(activity).day(daysAgo),
          subject,
          ...counts,
        )
    }
  }
  return host
}
