import { PIXEL } from '../support/qq.ts'
import { GROUP, PERSON } from '../support/sweep.ts'

export const PAGE = 'http://site.test/page'
const IMAGE = 'http://site.test/one.png'
const inline = (text) => `base64://${Buffer.from(text, 'latin1').toString('base64')}`
export const VOICE = inline('#!AMR\n\x04............')
export const VIDEO = inline('\0\0\0\x18ftypmp42\0\0\0\0mp42isom\0\0\0\x08mdat')
const NODES = [{ user_id: '20001', nickname: '群主甲', message: '你好', time: 1_798_000_000 }]
const TEXT = [{ type: 'text', data: { text: '你好' } }]
const SERIALIZED = 'CgQIo5wBGgsKCRIHCgUKA+Wliw=='
const each = (keys, value) => Object.fromEntries(keys.split(' ').map((key) => [key, value]))

/** A value that suits a parameter of that name in most tools. */
const usual = ({ text, forward }) => ({
  group_id: GROUP,
  ...each('user_id at_user target_uin target_qq', PERSON),
  ...each('user mention who for', `onebot:${PERSON}`),
  ...each('message_id reply_to source_message_id record snapshot', text.id),
  ...each('image image_url file file_url cover base64', PIXEL),
  ...each('offset pos master_index', 0),
  ...{ url: PAGE, image_urls: [PIXEL], user_ids: [String(PERSON)], nickname: 'Carol', emoji_id: '76' },
  ...{ file_id: '/file-1', folder_id: '/folder-1', forward_id: forward.segments[0].data.id, character: '小朋友' },
  ...{ file_path: 'notes.txt', source: 'notes.txt', encoding: 'utf8', dir_path: 'drawer', save_path: 'saved' },
  ...{ entity_id: 'e1', scope_id: `group:${GROUP}:user:20001`, properties: { age: 20 }, memory_id: 1 },
  ...{ timezone: 'Asia/Tokyo', date: '2027-02-06', ip: 'example.com', flags: 'gi', time: '10分钟后' },
  ...{ max_length: 2000, maxLength: 2000, max_size: 2000, chunk_size: 2000, max_chars: 2000, timeout: 5000 },
  ...{ size: 300, width: 1200, height: 800, duration: 60, seconds: 0.01, category: 'profile' },
  ...{ pb_data: '0801', cmd: 'Test.Echo', packets: [{ cmd: 'Test.Echo', body: '0801' }] },
})

/** By tool. `given` is in every call, as the tool cannot act on its required parameters alone; `values` only suit it. */
function particular({ text, forward, picture, voice, card, flags, notice, mood }) {
  const given = (args, values = {}) => ({ given: args, values })
  const values = (suited) => given({}, suited)
  const forwardId = forward.segments[0].data.id
  const fileOf = ({ segments }) => segments[0].data.file
  const ownTool = { name: 'written', input_schema: { type: 'object', properties: {} }, handler_code: 'return 1' }
  return {
    list_available_tools: values({ category: 'basic' }),
    get_tool_info: values({ tool_name: 'echo' }),
    format_number: values({ currency: 'USD' }),
    get_avatar: values({ id: PERSON }),
    ...each('send_private_message send_group_message', given({ message: '你好' })),
    ...each('at_user kick_member set_group_admin', given({ user_id: PERSON })),
    mute_member: given({ user_id: PERSON, duration: 60 }, { mutes: { 20004: 60 } }),
    set_group_card: given({ user_id: PERSON, card: '名片' }, { cards: { 20004: '名片' } }),
    set_group_special_title: given(
      { user_id: PERSON, title: '头衔', special_title: '头衔' },
      { titles: { 20004: '头衔' }, duration: -1 },
    ),
    get_forward_msg: given({ id: forwardId }, { message_id: forward.id }),
    extract_forward_data: values({ id: forwardId }),
    deep_parse_message: given({ message_id: forward.id }),
    ...each('send_forward_msg make_forward_msg', values({ messages: NODES })),
    send_long_msg: values({ messages: ['你好', TEXT] }),
    send_forward_direct: values({ messages: ['你好', { message: '再见' }] }),
    send_raw_message: values({ segments: TEXT }),
    send_button: values({ buttons: [{ text: '好', data: '好', type: 'input' }] }),
    send_card: given({ title: '标题', url: PAGE }, { image: IMAGE, data: '{}' }),
    set_essence_msg: values({ message_id: card.id }),
    get_msg: given({ message_id: text.id }, { seq: '1', time: 1_798_000_000 }),
    call_api: values({ action: 'get_status' }),
    ...each(
      'send_protocol_packet send_pb_message',
      given(
        { cmd: 'Test.Echo', pb_data: '0801' },
        { method: 'auto', body_encoding: 'hex', pb_type: 'Test.Echo', action: 'send_packet' },
      ),
    ),
    deserialize_message: values({ serialized: SERIALIZED }),
    decode_protobuf: values({ data: 'CJYBEgbkvaDlpb0=' }),
    delete_group_notice: given({ notice_id: notice }),
    set_group_add_request: values({ flag: flags.join }),
    set_friend_add_request: values({ flag: flags.friend }),
    create_group_folder: values({ parent_id: '/' }),
    move_group_file: values({ parent_directory: '/', target_directory: '/folder-1' }),
    download_file: values({ headers: 'Accept: text/html' }),
    send_file_message: values({ target_id: GROUP, file: IMAGE }),
    get_file: values({ file_id: fileOf(picture) }),
    get_private_file_url: values({ file_id: 'sent-in-private' }),
    copy_file: values({ destination: 'copy.txt' }),
    move_file: values({ source: 'moving.txt', destination: 'moved.txt' }),
    delete_file: values({ file_path: 'old.txt' }),
    download_to_file: values({ save_path: 'page.html' }),
    download_group_file_to_file: values({ save_path: 'shared.txt' }),
    update_user_memory: given({ content: '喜欢猫' }),
    ...each('get_image_info download_image', values({ url: IMAGE })),
    parse_image: given({ image_url: IMAGE }),
    ...each('send_image send_flash_image', given({ url: IMAGE })),
    send_video: given({ file: VIDEO }, { url: VIDEO }),
    send_music: given({ id: '1', url: PAGE, audio: PAGE, title: '茉莉花' }, { image: IMAGE }),
    send_share: values({ image: IMAGE }),
    send_mface: given({ key: 'key' }, { emoji_package_id: 1 }),
    translate: values({ from: 'zh', to: 'en' }),
    get_weather: values({ city: '北京' }),
    ...each('get_ip_info query_ip_info', given({ ip: 'example.com' })),
    get_history_today: given({ month: 1, day: 1 }),
    calculate: values({ expression: '1+1' }),
    base64_decode: values({ base64: '5L2g5aW9' }),
    json_format: values({ json: '{"a":1}' }),
    timestamp: values({ timestamp: 1_798_000_000, datetime: '2027-01-01 10:00', format: 'YYYY-MM-DD' }),
    countdown: values({ target: '2099-01-01' }),
    ...each('generate_password truncate_text', values({ length: 16 })),
    dice_roll: values({ dice: '2d6' }),
    roll_dice: values({ expression: '2d6' }),
    ...each('send_voice send_voice_reply', given({ file: VOICE }, { url: VOICE, base64: VOICE })),
    get_record: given({ file: fileOf(voice) }, { file_id: fileOf(voice) }),
    ...each('get_voice_info voice_to_text', given({ message_id: voice.id })),
    download_voice: given({ file_id: fileOf(voice) }, { url: VOICE }),
    send_tts: values({ speaker: '小朋友' }),
    execute_command: values({ command: 'echo 1', cwd: '.', shell: 'sh' }),
    read_env: given({ name: 'PATH' }),
    cancel_scheduled_task: values({ task_id: 1 }),
    cancel_reminder: values({ reminderId: 2 }),
    github_repo_info: values({ repo_url: 'https://github.com/nodejs/node' }),
    bilibili_video_summary: values({ bvid: 'BV1xx411c7mD' }),
    video_analysis: given({ video_url: VIDEO }),
    use_image_preset: given({ image_urls: [PIXEL] }, { keyword: '手办化' }),
    ...each('like_qzone_post delete_qzone_mood', values({ tid: mood, target_uin: 10001 })),
    get_collection_list: values({ category: 0 }),
    equip_lucky: values({ word_id: 7 }),
    ...each('load_skill get_skill_info list_skill_files unload_skill', values({ name: 'report' })),
    read_skill_file: values({ name: 'report', path: 'SKILL.md' }),
    ...each('create_custom_tool update_custom_tool invoke_custom_tool delete_custom_tool', values(ownTool)),
    kg_update_entity: given({ name: '团子' }),
    kg_delete_entity: values({ entity_id: 'e2' }),
    kg_save_relation: values({ from_entity: 'e1', to_entity: 'e2' }),
    kg_delete_relation: values({ relationship_id: 'r1' }),
    say: values({ sticker: { emotion: '开心' } }),
    react: given({ emotion: '开心' }, { file: '开心.gif', query: '开心' }),
    message_reaction: values({ message: text.id }),
    recall_chat: given({ query: '内容' }, { after: '2020-01-01T00:00:00+08:00', before: '2099-01-01T00:00:00+08:00' }),
    knowledge: given({ query: '广告', filename: 'rules.md' }),
    memory: given({ path: '饮食.md', query: '火锅', content: '爱吃火锅' }),
    send_file: values({ file_id: 1 }),
    read_document: given({ url: PAGE }),
    look: values({ message: picture.id, image: 1 }),
    open_forward: values({ message: forward.id }),
    transcribe: values({ message: voice.id }),
    attention: given({ when: [{ type: 'topic', keywords: ['火锅'] }], minutes: 10, reason: '等结果' }),
    schedule: values({ when: 'every 30m' }),
    schedule_cancel: values({ id: 3 }),
    scene_control: values({ seconds: 60 }),
    host_manage: values({ section: 'scene', scene: `onebot:group:${GROUP}` }),
    delegate: values({ materials: [PAGE], resources: [PAGE] }),
    web_read: given({ url: PAGE }),
    get_image: given({ file: fileOf(picture) }, { file_id: fileOf(picture) }),
    get_cookies: values({ domain: 'qun.qq.com' }),
  }
}

/** Parameters of which a call gives only one. */
const RIVALS = {
  mute_member: ['user_id', 'mutes'],
  set_group_card: ['user_id', 'cards'],
  set_group_special_title: ['user_id', 'titles'],
  delete_group_notice: ['notice_id', 'index'],
  get_forward_msg: ['id', 'message_id'],
  react: ['emotion', 'query', 'file'],
  ...each('get_image get_record', ['file', 'file_id']),
  ...each('send_image send_video send_flash_image send_voice send_voice_reply', ['url', 'file', 'base64']),
}

/** The value of the one member, which a batch has no use for. */
const OF_ONE = { mutes: 'duration', cards: 'card', titles: 'title' }

const PLAIN = { string: '测试', number: 1, integer: 1, boolean: true, object: {}, 'array<integer>': [1] }

/** Arguments for a tool of the vocabulary, each in the type that its own system declares. */
export function samplesFor({ name, parameters }, fixtures) {
  const { given = {}, values = {} } = particular(fixtures)[name] ?? {}
  const known = { ...usual(fixtures), ...values, ...given }
  const sample = ({ key, type, choices }) => {
    const value = choices?.[0] ?? (type === 'boolean' || (known[key] ?? PLAIN[type] ?? ['测试']))
    return [key, type === 'string' ? String(value) : value]
  }
  const those = (isWanted) => Object.fromEntries(parameters.filter(isWanted).map(sample))
  const least = those(({ key, required }) => required || key in given)
  const rivals = RIVALS[name] ?? []
  const beside = (key) =>
    Object.fromEntries(
      Object.entries(least).filter(
        ([other]) => other !== OF_ONE[key] && !(rivals.includes(key) && rivals.includes(other)),
      ),
    )
  return {
    least,
    all: those(({ key }) => key in least || !rivals.includes(key)),
    /** The least, with each other parameter and each choice in turn. */
    variants: parameters.flatMap((parameter) => {
      const [key, value] = sample(parameter)
      return (parameter.choices ?? (key in least ? [] : [value])).map((each) => ({ ...beside(key), [key]: each }))
    }),
  }
}
