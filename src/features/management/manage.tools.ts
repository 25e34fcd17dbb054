import * as z from 'zod'
import { configuration } from '../../core/config.ts'
import { configFile } from '../../core/config-file.ts'
import { conform } from '../../core/conform.ts'
import { Failure } from '../../core/failure.ts'
import { type JsonSchema, typesOf } from '../../core/json-schema.ts'
import type { Scope } from '../../core/scope.ts'
import { VERSION } from '../../core/version.ts'
import { modelSettings } from '../../llm/settings.ts'
import { qqAccount } from '../../qq/account.ts'
import { type Chat, groupChat } from '../../qq/chat.ts'
import { editableConfig } from '../../runtime/editable-config.ts'
import { namedGroupId } from '../../runtime/fields/chats.ts'
import { deployment } from '../../runtime/policy.ts'
import type { Resolved } from '../../runtime/reference.ts'
import { defineTool } from '../../runtime/tool.ts'
import { personas } from '../personas/personas.ts'
import { describeEdit, type Edit, editableKeys, flatten, notEditable } from './editable-settings.ts'

const input = z.object({
  action: z.enum(['status', 'describe', 'update', 'chat', 'restart']),
  section: z.string().max(40).optional().describe('scene 是群的设置，global 是全局的；不填则群优先'),
  changes: z.record(z.string(), z.unknown()).optional().describe('如 {"wake.ambient":"quiet"}；null 恢复默认'),
  enabled: z.boolean().optional().describe('chat：启用或停用这个群'),
  group_id: namedGroupId.optional(),
  scene: z
    .string()
    .regex(/^(\w+:)?group:\d+$/, '应形如 onebot:group:300001')
    .transform((scene) => Number(scene.split(':').at(-1)))
    .pipe(namedGroupId)
    .optional(),
  plugin: z.string().optional().describe('不支持'),
  role: z.string().optional().describe('不支持'),
  source_message_id: z.string().max(40).optional().describe('不必填'),
})
type Arguments = Resolved<z.output<typeof input>>

interface Setting {
  key: string
  path: string[]
  schema: JsonSchema
}

export const hostManage = defineTool({
  name: 'host_manage',
  category: 'bot',
  description: '查看机器人的运行状态，查看（describe）或修改（update）唤醒、角色、额度等设置',
  effect: 'write',
  role: 'admin',
  needs: { realAccount: true },
  input,
  prepare(args, plan) {
    const { action } = args
    if (action === 'restart') throw new Failure('unsupported', '不能从聊天里重启；设置保存后立即生效，不需要重启')
    if (args.plugin || args.role) {
      throw new Failure('unsupported', '没有插件设置，模型也不能从聊天里换', {
        hint: '去掉 plugin 和 role，用 describe 看哪些能改',
      })
    }
    if (action === 'status' || action === 'describe') plan.effect = 'read'
    // A token confined to some groups must not reach the settings that all groups share.
    if (plan.caller.groups) plan.touchUnknown('设置')
    if (action === 'chat') plan.require('owner', '启用或停用一个群')
    if (plan.effect === 'read') return
    for (const edit of editsOf(args, plan.scope, plan.target)) plan.note(describeEdit(edit))
  },
  summary: () => '修改我的设置',
  run(args, { scope, caller }) {
    const groupId = args.group_id ?? args.scene
    const chat = groupId ? groupChat(groupId) : caller.chat
    if (args.action === 'status') return status(scope)
    if (args.action === 'describe') return describe(args, scope, chat)
    const edits = editsOf(args, scope, chat)
    editableConfig(scope).save(edits)
    return { saved: edits.map(({ path, value }) => ({ key: path.join('.'), value: value ?? '默认值' })) }
  },
})

function status(scope: Scope) {
  const config = scope.use(configuration)
  const { online, knownSelfId } = scope.use(qqAccount)
  const { host } = scope.use(deployment)
  return {
    version: VERSION,
    host_running: host,
    ...(host && {
      uptime_minutes: Math.floor(process.uptime() / 60),
      self_id: knownSelfId,
      online,
    }),
    groups: config.listedGroups,
    chat_models: config.read(modelSettings).models.chat,
    personas: scope.use(personas).available,
  }
}

/** What may be changed, the group's own settings first. */
function settingsFor({ section }: Arguments, scope: Scope, chat: Chat | undefined): Setting[] {
  const { json } = scope.use(configFile).schema
  const within = (schema: JsonSchema, base: string[]) =>
    [...editableKeys(schema)].map(([key, setting]) => ({ key, path: [...base, ...key.split('.')], schema: setting }))
  if (section === 'global' || (chat?.type !== 'group' && section !== 'scene')) return within(json, [])
  const ofGroup = within(json.properties?.groups?.additionalProperties as JsonSchema, ['groups', String(groupOf(chat))])
  return section === 'scene' ? ofGroup : [...ofGroup, ...within(json, [])]
}

function groupOf(chat: Chat | undefined): number {
  if (chat?.type === 'group') return chat.id
  throw new Failure('param', 'group_id：缺少这一必填项（现在不在群里，无法默认）')
}

function describe(args: Arguments, scope: Scope, chat: Chat | undefined) {
  const all = settingsFor(args, scope, chat)
  const inSection = all.filter(({ key }) => key.split('.')[0] === args.section)
  return (inSection.length > 0 ? inSection : all).map(({ key, path, schema }) => ({
    section: path[0] === 'groups' ? 'scene' : 'global',
    key,
    value: scope.use(configuration).written(path.join('.')) ?? schema.default,
    allowed: key === 'persona' ? scope.use(personas).available : (schema.enum ?? typesOf(schema)),
    description: schema.description,
  }))
}

function editsOf(args: Arguments, scope: Scope, chat: Chat | undefined): Edit[] {
  if (args.action === 'chat') {
    if (args.enabled === undefined) throw new Failure('param', 'enabled：缺少这一必填项')
    return [{ path: ['groups', groupOf(chat), 'enabled'], value: args.enabled, description: '是否启用' }]
  }
  const config = scope.use(configuration)
  const settings = settingsFor(args, scope, chat)
  const changes = flatten(args.changes ?? {})
  if (changes.length === 0) throw new Failure('param', 'changes：没有要改的内容')
  return changes.map(([given, value]) => {
    const setting = settings.find(({ key }) => key === given || key === `${args.section}.${given}`)
    if (!setting)
      throw notEditable(
        given,
        settings.map(({ key }) => key),
      )
    const { key, path, schema } = setting
    const isOfGroup = path[0] === 'groups'
    // Writing into an absent entry would list the group, and writing into a null section would switch it on.
    if (isOfGroup && !config.isListed(groupOf(chat)))
      throw new Failure('denied', `群 ${path[1]} 还没有启用`, { hint: '先由主人在那个群里发 #启用' })
    if (!isOfGroup && config.written(path[0] ?? '') === null) throw new Failure('denied', `${path[0]} 已被主人关闭`)
    // The file would expand it, and describe would then show the variable's value.
    if (JSON.stringify(value).includes('${')) throw new Failure('denied', `${key}：不能在聊天里引用环境变量`)
    if (key === 'persona') checkPersona(scope, isOfGroup ? chat : undefined, value)
    const { description = key, labels } = schema
    return { path, value: conform(value, schema, []) ?? undefined, description, labels }
  })
}

/** A persona's lists are tool switches too, and those are never changed from chat. */
function checkPersona(scope: Scope, chat: Chat | undefined, value: unknown): void {
  const store = scope.use(personas)
  const id = String(value ?? (chat ? store.of().id : store.available[0]))
  if (!store.available.includes(id))
    throw new Failure('param', `没有叫 ${id} 的角色，可选的有 ${store.available.join('、')}`)
  const [current, next] = [store.of(chat), store.read(id)]
  const widens = (list: 'tools' | 'skills') =>
    current[list] !== undefined && (next[list]?.some((name) => !current[list]?.includes(name)) ?? true)
  if (widens('tools') || widens('skills'))
    throw new Failure('denied', `角色 ${id} 能用的工具或技能比现在的多`, { hint: '由主人在面板或 config.yaml 里更换' })
}
