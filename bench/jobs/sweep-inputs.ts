import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import sharp from 'sharp'
import { textSegment } from '../../src/qq/segments.ts'
import { carrying, tone } from '../../test/support/media.ts'
import { rawCall } from '../../test/support/simulator.ts'
import { argumentsFor, PERSON } from '../../test/support/sweep.ts'
import { chatter } from '../support/chatter.ts'
import { addFile, FIRST_REGULAR, GROUP } from './community.ts'

// At scale 1: 200 members, 3,000 stored messages, a 1-megapixel photo, 2,000 characters of text, 20 items in a list.

const { sentence, random } = chatter(11)

export function prose(length) {
  let text = ''
  for (let line = 0; text.length < length; line++) {
    text += `${sentence()}${line % 9 === 0 ? ` https://example.com/${line} a${line}@example.com 13800138000 👍🏻` : ''}。\n`
  }
  return text.slice(0, length).toWellFormed()
}

export function photo(scale) {
  const [width, height] = [1200, 900].map((side) => Math.round(side * Math.sqrt(scale)))
  const noise = { type: 'gaussian', mean: 128, sigma: 40 }
  return sharp({ create: { width: 300, height: 225, channels: 3, noise } })
    .png()
    .toBuffer()
    .then((small) => sharp(small).resize(width, height).jpeg().toBuffer())
}

export function writeData(home, path, text) {
  mkdirSync(dirname(join(home, 'data', path)), { recursive: true })
  writeFileSync(join(home, 'data', path), text)
}

let lastMessageId = 0

/** Has the host hear `count` messages in the group. `vary` may give the nth another time, speaker or text. */
export async function flood({ sim, host, scale }, count, vary) {
  for (let index = 0; index < count; index++) {
    const regular = FIRST_REGULAR + Math.floor(random() ** 3 * 200 * scale)
    const { time = Date.now(), userId = regular, text = sentence() } = vary(index) ?? {}
    sim.emit({
      post_type: 'message',
      message_type: 'group',
      self_id: sim.selfId,
      time: Math.floor(time / 1000),
      message_id: ++lastMessageId,
      group_id: GROUP,
      user_id: userId,
      sender: { nickname: sim.world.person(userId).nickname, role: 'member' },
      message: [textSegment(text)],
    })
    // The answer comes over the same socket, after the messages.
    if (index % 500 === 499 || index === count - 1) await host.mcp('get_bot_status', {})
  }
}

/** One of everything that a tool can point at, and `restore`, which puts back what a call removed. */
export async function furnish(sim, picture, scale) {
  const { world } = sim
  async function said(message) {
    const id = sim.say({ groupId: GROUP, userId: PERSON, message })
    return { id, segments: (await rawCall(sim, 'get_msg', { message_id: id })).data.message }
  }
  const node = () => ({ type: 'node', data: { user_id: PERSON, content: sentence() } })
  const fixtures = {
    forward: await said(Array.from({ length: 20 * scale }, node)),
    card: await said([{ type: 'json', data: { data: JSON.stringify({ prompt: '分享' }) } }]),
    picture: await said([carrying('image', picture)]),
    voice: await said([carrying('record', tone())]),
    sticker: await said([{ type: 'mface', data: { emoji_id: 'abc', emoji_package_id: 1, key: 'key' } }]),
    video: await said([carrying('video', Buffer.from('\0\0\0\x18ftypmp42\0\0\0\0mp42isom'))]),
    flags: {},
    notice: 'notice-0',
    mood: 'mood-0',
  }
  const folder = { ...world.group(GROUP).folders.get('/folder-1') }

  function restore() {
    if (!world.member(GROUP, PERSON)) sim.cause.join({ groupId: GROUP, userId: PERSON })
    Object.assign(world.member(GROUP, PERSON), { role: 'member', mutedUntil: 0 })
    world.addFriend(world.person(PERSON))
    world.group(GROUP).wholeMuted = false
    world.group(GROUP).folders.set(folder.id, { ...folder })
    addFile(world, '/file-1', '说明.txt')
    fixtures.text = { id: sim.say({ groupId: GROUP, userId: PERSON, message: sentence() }) }
    world.postings.essence.set(fixtures.text.id, { messageId: fixtures.text.id, operatorId: 20002, time: 0 })
    for (let index = 0; index < 3 * scale; index++) {
      const posting = { ...world.postings.draft(sim.selfId, prose(200)), groupId: GROUP, likes: 0 }
      world.postings.notices.set(`notice-${index}`, { ...posting, id: `notice-${index}` })
      world.postings.moods.set(`mood-${index}`, { ...posting, id: `mood-${index}` })
    }
  }
  restore()
  return { fixtures, restore }
}

/** What gets a tool through where its schema alone does not, or makes it do its real work. */
function particulars({ sim, site, scale }) {
  const list = (make, count = 20 * scale) => Array.from({ length: count }, (_, index) => make(index))
  const [long, article, image] = [prose(2000 * scale), `${site.url}/article/1`, `${site.url}/photo.jpg`]
  const unique = () => crypto.randomUUID().slice(0, 8)
  const outline = (count) => `# 计划\n${list((index) => `${index % 4 ? '  ' : ''}- ${sentence()}`, count).join('\n')}`
  const members = list((index) => FIRST_REGULAR + index, 5 * scale)
  const stranger = () => 60_000 + Math.floor(random() * 1e6)
  const file = { file_path: 'notes.txt' }
  return {
    calculate: () => ({ expression: list((index) => `${index}.5*sqrt(${index})`, 5 * scale).join('+') }),
    dice_roll: () => ({ dice: `${10 * scale}d6`, count: scale }),
    base64_decode: () => ({ base64: Buffer.from(long).toString('base64') }),
    json_format: () => ({ json: JSON.stringify(list((id) => ({ id, text: sentence(), tags: [1, 2] }))) }),
    regex_match: () => ({ pattern: '(\\w+)@(\\w+)\\.com' }),
    regex_replace: () => ({ pattern: '\\d+' }),
    text_transform: () => ({ transform: 'reverse' }),
    join_text: () => ({ items: list(sentence) }),
    random_choice: () => ({ items: list(sentence) }),
    countdown: () => ({ target: '春节' }),
    decode_protobuf: () => ({ data: '089601'.repeat(100 * scale) }),
    get_tool_info: () => ({ tool_name: 'mute_member' }),
    call_tool: () => ({ name: 'get_group_info', arguments: { group_id: GROUP } }),
    call_read_tool: () => ({ name: 'get_group_info', arguments: { group_id: GROUP } }),
    run_script: () => ({ code: `return tools.get_group_member_list({ group_id: ${GROUP} }).length` }),
    tool_search: () => ({ query: prose(15 * scale) }),
    mute_member: () => ({ user_id: undefined, mutes: Object.fromEntries(members.map((id) => [id, 60])) }),
    set_group_leave: () => ({ group_id: sim.world.addGroup({ id: stranger(), name: '临时群' }).id, confirm: true }),
    delete_friend: () => ({ confirm: true }),
    set_group_add_request: () => ({ flag: sim.requestJoin({ groupId: GROUP, userId: stranger() }) }),
    set_friend_add_request: () => ({ flag: sim.requestFriend({ userId: stranger() }) }),
    search_group_history: () => ({ keyword: '的' }),
    search_group_member: () => ({ keyword: '赵' }),
    search_friend: () => ({ keyword: '赵' }),
    search_group: () => ({ keyword: '小组' }),
    get_speak_rank: () => ({ weekly: true }),
    get_group_data: () => ({ weekly: true }),
    get_msg: ({ text }) => ({ message_id: text.id }),
    set_msg_emoji_like: ({ text }) => ({ message_id: text.id }),
    delete_essence_msg: ({ text }) => ({ message_id: text.id }),
    send_long_message: () => ({ content: long }),
    send_markdown: () => ({ content: outline(10 * scale) }),
    ai_mindmap: () => ({ prompt: outline(10 * scale) }),
    send_forward_msg: () => ({ messages: list(() => ({ message: sentence() }), 10 * scale) }),
    generate_qrcode: () => ({ text: prose(50 * scale) }),
    ...Object.fromEntries(['web_read', 'fetch_url'].map((name) => [name, () => ({ url: `${article}?${unique()}` })])),
    ...Object.fromEntries(
      ['send_image', 'get_image_info', 'download_image'].map((name) => [name, () => ({ url: image })]),
    ),
    save_emoji: () => ({ image_url: image, reason: '开心' }),
    react: () => ({ query: '开心' }),
    delete_saved_emoji: () => ({ index: 0 }),
    ocr_image: ({ picture }) => ({ image: picture.segments[0].data.file }),
    upload_group_file: () => ({ file_url: image, name: `${unique()}.jpg` }),
    download_to_file: () => ({ url: image, save_path: `${unique()}.jpg` }),
    download_group_file_to_file: () => ({ save_path: `${unique()}.txt` }),
    upload_private_file: () => ({ file_url: image, name: 'photo.jpg' }),
    send_file_message: () => ({ file: image, name: 'photo.jpg' }),
    download_file: () => ({ url: image }),
    create_group_folder: () => ({ name: unique() }),
    write_file: () => ({ ...file, content: long }),
    read_file: () => file,
    get_file_info: () => file,
    copy_file: () => ({ source: 'notes.txt', destination: 'copy.txt', overwrite: true }),
    move_file: () => ({ source: 'spare', destination: unique() }),
    delete_file: () => ({ file_path: 'spare' }),
    get_weather: () => ({ city: '北京' }),
    get_ip_info: () => ({ ip: 'example.com' }),
    get_short_url: () => ({ url: 'https://example.com/a' }),
    get_history_today: () => ({ month: 1, day: 1 }),
    github_repo_info: () => ({ repo_url: 'nodejs/node' }),
    bilibili_video_summary: () => ({ bvid: 'BV1xx411c7mD' }),
    translate: () => ({ text: prose(40 * scale) }),
    set_reminder: () => ({ time: '明天下午3点', message: unique() }),
    schedule_task: () => ({ time: '每周一9点', task: unique() }),
    schedule: () => ({ when: '后天9点', note: unique(), for: PERSON }),
    cancel_reminder: (_fixtures, round) => ({ reminderId: String(1 + round) }),
    save_user_memory: () => ({ content: sentence(), user_id: PERSON }),
    search_user_memory: () => ({ query: '的', user_id: PERSON }),
    get_user_memories: () => ({ user_id: PERSON }),
    update_user_memory: () => ({ memory_id: 10, content: sentence() }),
    delete_user_memory: (_fixtures, round) => ({ memory_id: 1 + round }),
    knowledge: () => ({ query: '的 是' }),
    kg_save_entity: () => ({ name: unique(), scope_id: 'global' }),
    kg_save_relation: () => ({ from_entity: 'e1', to_entity: 'e2', relation_type: unique(), scope_id: 'global' }),
    kg_update_entity: () => ({ entity_id: 'e1', properties: { note: unique() } }),
    kg_delete_entity: (_fixtures, round) => ({ entity_id: `e${10 + round}` }),
    kg_delete_relation: (_fixtures, round) => ({ relationship_id: `r${1 + round}` }),
    kg_rollback: () => ({ entity_id: 'e10' }),
    kg_query_subgraph: () => ({ depth: 3 }),
    kg_search_entities: () => ({ query: '实体' }),
    clear_conversation: () => ({ confirm: true }),
    attention: () => ({ when: [{ type: 'topic', keywords: [unique()] }], minutes: 5, reason: '跟进' }),
    ...Object.fromEntries(
      ['get_skill_info', 'list_skill_files', 'load_skill', 'unload_skill'].map((name) => [
        name,
        () => ({ name: 'notes' }),
      ]),
    ),
    read_skill_file: () => ({ name: 'notes', path: 'SKILL.md' }),
    byParameter: { text: long, entity_id: 'e1' },
  }
}

/** Makes a tool's arguments for its nth call. */
export function argumentMaker(surroundings, fixtures) {
  const { byParameter, ...byTool } = particulars(surroundings)
  return (tool, round) => {
    const { name, category, schema } = tool.form
    const [least] = argumentsFor(tool, fixtures)
    if ('text' in least && category === 'utils') least.text = byParameter.text
    if ('entity_id' in least) least.entity_id = byParameter.entity_id
    if ('end_turn' in schema.properties) least.end_turn = false
    return { ...least, ...byTool[name]?.(fixtures, round) }
  }
}

/** The utilities' costliest inputs, at the most that they accept. */
export function atTheLimit() {
  const text = prose(100_000)
  return [
    ['text_stats', { text }],
    ['text_transform', { text, transform: 'reverse' }],
    ['text_transform', { text: 'ab '.repeat(33_000), transform: 'capitalize' }],
    ['split_text', { text, delimiter: '' }],
    ['truncate_text', { text, length: 90_000 }],
    ['text_stats', { text: '👨‍👩‍👧'.repeat(12_000) }],
    ['extract_urls', { text }],
    ['json_format', { json: `[${'1,'.repeat(49_000)}1]` }],
    ['regex_match', { text, pattern: '(\\w+)@(\\w+)\\.com' }],
    ['regex_match', { text: 'a'.repeat(100_000), pattern: '(a|aa){1,6}b' }],
    ['regex_replace', { text, pattern: '.', replacement: '$&' }],
    ['generate_qrcode', { text: 'a'.repeat(2000), size: 2000 }],
    ['calculate', { expression: Array(100).fill('1000!').join('/') }],
    ['decode_protobuf', { data: '089601'.repeat(19_000) }],
  ]
}
