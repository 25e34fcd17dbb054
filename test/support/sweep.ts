import { simulatedMediaOrigin } from '../../src/media/received.ts'
import { qqAccount } from '../../src/qq/account.ts'
import { groupChat } from '../../src/qq/chat.ts'
import { plainText, type RawSegment } from '../../src/qq/segments.ts'
import type { Speech } from '../../src/qq/simulator/speech.ts'
import type { World } from '../../src/qq/simulator/world.ts'
import type { Caller } from '../../src/runtime/caller.ts'
import type { NamedTool, ToolEntry } from '../../src/runtime/catalog.ts'
import { pipeline } from '../../src/runtime/pipeline.ts'
import type { AppOptions } from './app.ts'
import { catalog } from './catalog.ts'
import { stubInternet } from './internet.ts'
import type { Json, JsonObject } from './json.ts'
import { present } from './present.ts'
import { listeningHost, PIXEL } from './qq.ts'

// Calls for every tool in the catalog, made from its schema. Whatever points into QQ points at group 300001, or at
// the private chat with 20005. A tool that these do not get through needs a line in `overrides`.

export const GROUP = 300001
export const PERSON = 20005
export const SECRET = '机密内容'

/** Tools that wait, start a browser or change the host. None of them talks to OneBot. */
const isLeftOut = ({ name, needs }: ToolEntry) => ['sleep', 'wait', 'website'].includes(name) || needs.realAccount

export const sweptTools = catalog.entries
  .filter((entry) => !isLeftOut(entry))
  .flatMap((entry) => entry.forms.map((form) => ({ entry, form })))

const VOICE = `base64://${Buffer.from('#!AMR\n\x04............').toString('base64')}`
const VIDEO = `base64://${Buffer.from('\0\0\0\x18ftypmp42\0\0\0\0mp42isom').toString('base64')}`
const LINK = 'https://example.invalid/page'

type Fixtures = Awaited<ReturnType<typeof furnishedHost>>['fixtures']

const dataOf = ({ segments }: { segments: RawSegment[] }) => segments[0]?.data ?? {}

/** By a parameter's name. */
const usualValues = ({ text, forward, picture }: Fixtures) => ({
  group_id: GROUP,
  ...Object.fromEntries(['user_id', 'user', 'target_uin', 'at_user', 'who'].map((key) => [key, PERSON])),
  ...Object.fromEntries(['message_id', 'reply_to', 'before'].map((key) => [key, text.id])),
  ...Object.fromEntries(['url', 'file', 'file_url', 'image', 'image_url', 'base64'].map((key) => [key, PIXEL])),
  forward_id: dataOf(forward).id,
  file_id: '/file-1',
  folder_id: '/folder-1',
  image_urls: [PIXEL],
  user_ids: [PERSON],
  emoji_id: '76',
  segments: [
    { type: 'reply', data: { id: text.id } },
    { type: 'image', data: { file: dataOf(picture).file } },
  ],
  interval: 1,
  character: '小朋友',
})

/** By a tool's name, or an alias's. Its arguments are always given. */
function overrides({
  text,
  forward,
  picture,
  voice,
  video,
  // The official API passes on no cards.
  card = text,
  // Lagrange drops stickers on Milky.
  sticker = picture,
  flags,
  notice,
  mood,
}: Fixtures): Record<string, JsonObject> {
  const inForward = { id: dataOf(forward).id }
  const withVoice = { message_id: voice.id }
  return {
    mute_member: { user_id: PERSON },
    kick_member: { user_id: PERSON },
    set_group_admin: { user_id: PERSON },
    set_group_card: { user_id: PERSON, card: '名片' },
    set_group_special_title: { user_id: PERSON, title: '头衔' },
    set_group_name: { name: '群名' },
    delete_group_notice: { notice_id: notice },
    set_group_add_request: { flag: flags.join },
    set_friend_add_request: { flag: flags.friend },
    update_user_memory: { category: 'topic' },
    kg_update_entity: { type: 'thing' },
    get_avatar: { id: PERSON },
    send_group_message: { message: '你好' },
    send_private_message: { message: '你好' },
    at_user: { user_id: PERSON },
    send_card: { title: '标题', url: LINK, image: LINK, data: '{}' },
    resend_quoted_card: { message_id: card.id },
    get_forward_msg: inForward,
    deep_parse_message: { message_id: forward.id },
    open_forward: { message: forward.id },
    message_reaction: { message: text.id },
    call_api: { action: 'get_status' },
    send_protocol_packet: { cmd: 'Test.Echo', pb_data: '0801' },
    like_qzone_post: { tid: mood },
    delete_qzone_mood: { tid: mood },
    get_image: { file: dataOf(picture).file },
    get_record: { file: dataOf(voice).file },
    get_file: { file_id: dataOf(picture).file },
    parse_image: { message_id: picture.id },
    parse_video: { message_id: video.id },
    look: { message: picture.id },
    transcribe: { message: voice.id },
    parse_voice: withVoice,
    voice_to_text: withVoice,
    convert_voice: { file: dataOf(voice).file },
    parse_mface: { message_id: sticker.id },
    send_mface: { emoji_id: 'abc', emoji_package_id: 1, key: 'key' },
    set_essence_msg: { message_id: card.id },
    get_voice_info: withVoice,
    send_image: { url: PIXEL },
    send_flash_image: { url: PIXEL },
    send_voice: { url: VOICE },
    send_video: { url: VIDEO },
    send_share: { url: LINK },
    send_music: { id: '1' },
    download_file: { url: LINK },
    send_file_message: { target_id: GROUP },
    move_group_file: { target_directory: '/folder-1' },
  }
}

function valueFor(key: string, schema: Json, usual: JsonObject): unknown {
  const { type, enum: choices, minimum, properties, required = [], items, anyOf } = schema
  if (anyOf) return valueFor(key, anyOf[0], usual)
  if (choices) return choices[0]
  if (key in usual && type !== 'boolean') return usual[key]
  if (type === 'array') return [valueFor('', items, usual)]
  if (type === 'object')
    return Object.fromEntries(required.map((name: string) => [name, valueFor(name, properties[name], usual)]))
  if (type === 'string') return '测试'
  return type === 'boolean' || Math.max(minimum ?? 1, 1)
}

/** The least that a form takes, and then that with each other parameter, and each other choice, in turn. */
export function argumentsFor({ entry, form }: NamedTool, fixtures: Fixtures) {
  const { properties = {}, required = [] } = form.schema
  const usual = usualValues(fixtures)
  const table = overrides(fixtures)
  const given = Object.entries(table[form.name] ?? table[entry.name] ?? {}).filter(([key]) => key in properties)
  const keys = [...required, ...form.chatDefaults, ...('group_id' in properties ? ['group_id'] : [])]
  const least: JsonObject = {
    ...Object.fromEntries(keys.map((key) => [key, valueFor(key, properties[key], usual)])),
    ...Object.fromEntries(given),
  }
  const { group_id, ...withoutGroup } = least
  const others = Object.entries(properties).flatMap(([key, schema]) => {
    const values = schema.enum ?? (key in least ? [] : [valueFor(key, schema, usual)])
    const bases = /^(user_id|message_id|reply_to|before)$/.test(key) ? [least, withoutGroup] : [least]
    return bases.flatMap((base) => values.map((value) => ({ ...base, [key]: value })))
  })
  return [...new Map([least, withoutGroup, ...others].map((args) => [JSON.stringify(args), args])).values()]
}

/** A host with no Internet, in whose group 300001 there is one of everything. */
export async function furnishedHost(dialect: string, { qq, config = {}, files = {} }: AppOptions = {}) {
  const unlock = sweptTools.filter(
    ({ entry }) => entry.traits.includes('locked') && entry.forms[0]?.category.match(/^(message|bot)$/),
  )
  const host = await listeningHost({
    qq,
    dialect,
    switches: { hears: 'all', proactive: true },
    files,
    config: {
      // Converting audio would take longer than all the other calls together.
      media: { ffmpeg: 'no-such-ffmpeg' },
      builtinTools: { unlock: unlock.map(({ entry }) => entry.name) },
      groups: { 300001: {}, 300002: { hourly_messages: 100_000 } },
      ...config,
    },
  })
  const { sim, root, account, said, heard } = host
  const { world } = sim
  const internet = stubInternet(root, {
    routes: { [new URL(sim.httpUrl).host]: { port: Number(new URL(sim.httpUrl).port) } },
  })
  root.provide(simulatedMediaOrigin, sim.httpUrl)
  world.addFriend(world.person(PERSON))
  present(world.member(300002, sim.selfId)).role = 'owner'

  const saidByPerson = (message: Speech['message']) => said(message, { userId: PERSON })
  const attachment = (type: string, file: string) => saidByPerson([{ type, data: { file } }])
  const isOfficial = qq === 'qq_official'
  const fixtures = {
    text: await saidByPerson(SECRET),
    forward: await saidByPerson([{ type: 'node', data: { user_id: PERSON, content: SECRET } }]),
    // An official bot hears no cards and no stickers.
    card: await saidByPerson(
      isOfficial ? SECRET : [{ type: 'json', data: { data: JSON.stringify({ prompt: SECRET }) } }],
    ),
    picture: await attachment('image', PIXEL),
    voice: await attachment('record', VOICE),
    // Napuketto reports no stickers over OneBot, nor Lagrange over Milky.
    sticker: await (isOfficial || dialect === (qq ? 'lagrange' : 'napuketto')
      ? attachment('image', PIXEL)
      : saidByPerson([{ type: 'mface', data: { emoji_id: 'abc', emoji_package_id: 1, key: 'key' } }])),
    video: await attachment('video', VIDEO),
    flags: { join: sim.requestJoin({ groupId: GROUP, userId: 20009 }), friend: sim.requestFriend({ userId: 20009 }) },
    notice: 'notice-1',
    mood: 'mood-1',
  }
  const posting = { ...world.postings.draft(sim.selfId, SECRET), groupId: GROUP, likes: 0 }
  const text = present(world.messages.inChat(groupChat(GROUP)).find(({ segments }) => plainText(segments) === SECRET))
  const restore = snapshot(world)
  await heard()

  function reset() {
    restore()
    text.recalled = false
    world.postings.notices.set(fixtures.notice, { ...posting, id: fixtures.notice })
    world.postings.moods.set(fixtures.mood, { ...posting, id: fixtures.mood })
    world.postings.essence.set(text.id, { messageId: text.id, operatorId: 20002, time: 0 })
    account.use(qqAccount).roster.forget()
    ;(sim.requests as unknown[]).length = 0
  }

  /** One call, from the same state as every other. Returns its outcome and what reached the implementation. */
  async function call(name: string, args: unknown, caller: Caller) {
    reset()
    const outcome = await account.use(pipeline).call(name, args, caller)
    return { ...outcome, requests: [...sim.requests] }
  }
  return { ...host, fixtures, internet, reset, call }
}

function snapshot(world: World) {
  const friends = [...world.friends]
  const groups = [...world.groups.values()].map((group) => ({
    group,
    members: structuredClone([...group.members]),
    files: structuredClone(group.files.values()),
    folders: structuredClone(group.folders.values()),
  }))
  return () => {
    for (const [id, friend] of friends) world.friends.set(id, friend)
    for (const { group, members, files, folders } of groups) {
      world.groups.set(
        group.id,
        Object.assign(group, { wholeMuted: false, members: new Map(structuredClone(members)) }),
      )
      for (const file of files) group.files.set(file.id, { ...file })
      for (const folder of folders) group.folders.set(folder.id, { ...folder })
    }
  }
}
