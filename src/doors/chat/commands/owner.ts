import { exchanges } from '../../../conversation/exchanges.ts'
import { configuration } from '../../../core/config.ts'
import { isRecord } from '../../../core/json-schema.ts'
import { MEGABYTE } from '../../../core/size.ts'
import { VERSION } from '../../../core/version.ts'
import { modelSettings } from '../../../llm/settings.ts'
import { qqAccount } from '../../../qq/account.ts'
import { editableConfig } from '../../../runtime/editable-config.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { registry } from '../../../runtime/registry.ts'
import type { RoomCommand, RoomInvocation } from './command.ts'

const status: RoomCommand = {
  name: '状态',
  summary: '看运行状态',
  ownerOnly: true,
  run({ scope, caller }) {
    const client = scope.use(qqAccount)
    const config = scope.use(configuration)
    const { chat: chatModels } = config.read(modelSettings).models
    const { turns, tokens } = scope.use(exchanges).summary(caller.chat)
    const minutes = Math.floor(process.uptime() / 60)
    return [
      `baibao ${VERSION}，已运行 ${Math.floor(minutes / 60)} 小时 ${minutes % 60} 分，内存 ${Math.round(process.memoryUsage.rss() / MEGABYTE)} MB`,
      `账号 ${client.knownSelfId}：${client.problem ?? '在线'}，${client.outbox.size} 条消息待发`,
      `聊天模型：${chatModels.length > 0 ? `${chatModels.length} 个` : '还没有配置'}`,
      `已启用 ${config.listedGroups.length} 个群，你在这里能用 ${scope.use(pipeline).permitted(caller).length} 个工具`,
      `这个会话记得 ${turns} 轮对话，约 ${tokens} token`,
    ].join('\n')
  },
}

/** Lists or unlists the current group. One that has settings of its own gets `enabled: false`, and so keeps them. */
function switchGroup({ scope, caller: { chat } }: RoomInvocation, isOn: boolean): void {
  const file = editableConfig(scope)
  file.reload()
  if (file.config.isListed(chat.id) === isOn) return
  const path = ['groups', chat.id]
  const entry = file.config.written(path.join('.'))
  const hasSettings = isRecord(entry) && Object.keys(entry).some((key) => key !== 'enabled')
  if (hasSettings) file.save([{ path: [...path, 'enabled'], value: isOn ? undefined : false }])
  else file.save([{ path, value: isOn ? {} : undefined }])
}

const groupSwitch = (name: string, summary: string, isOn: boolean, reply: string): RoomCommand => ({
  name,
  summary,
  ownerOnly: true,
  groupOnly: true,
  worksUnlisted: true,
  run(invocation) {
    switchGroup(invocation, isOn)
    return reply
  },
})

const debugSwitch = (name: string, summary: string, isOn: boolean, reply: string): RoomCommand => ({
  name,
  summary,
  ownerOnly: true,
  run({ room }) {
    room.isDebugging = isOn
    return reply
  },
})

const reload: RoomCommand = {
  name: '重载工具',
  summary: '重新加载自定义工具',
  ownerOnly: true,
  async run({ scope }) {
    const tools = scope.use(registry)
    const reports = await tools.reload()
    return [`工具已重载，共 ${tools.entries.length} 个。`, ...reports].join('\n')
  },
}

export const OWNER_COMMANDS = [
  status,
  groupSwitch('启用', '在本群启用', true, '已在本群启用。@ 我就能聊天，发 #帮助 看命令。'),
  groupSwitch('停用', '在本群停用', false, '已在本群停用。发 #启用 可以再打开。'),
  reload,
  debugSwitch('ai调试开启', '每轮之后显示工具调用', true, '调试已开启：每轮之后会显示工具调用、耗时和结果。'),
  debugSwitch('ai调试关闭', '不再显示工具调用', false, '调试已关闭。'),
]
