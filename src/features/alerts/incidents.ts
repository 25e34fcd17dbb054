import { statfs } from 'node:fs/promises'
import { configuration } from '../../core/config.ts'
import { folders } from '../../core/home.ts'
import { logger } from '../../core/log.ts'
import type { Scope } from '../../core/scope.ts'
import { MEGABYTE } from '../../core/size.ts'
import { MINUTE, SECOND } from '../../core/time.ts'
import { modelFallback } from '../../llm/fallback.ts'
import { qqAccount } from '../../qq/account.ts'
import { chatKey, describeChat } from '../../qq/chat.ts'
import { alertSettings } from './settings.ts'
import { webhook } from './webhook.ts'

/** Free space that hovers around the limit is one incident, not many. */
const DISK_RECOVERY_MARGIN = 1.2

/** Reports the incidents of the whole process: refused models and a filling disk. */
export function watchHost(root: Scope): void {
  const hook = root.use(webhook)
  root.onClose(
    root.use(modelFallback).incidents.on(({ state, message }) => {
      void hook.tell({ kind: 'model', state: state === 'recovered' ? state : 'firing', message })
    }),
  )
  watchDisk(root)
}

export async function freeMegabytes(root: Scope): Promise<number> {
  const { bavail, bsize } = await statfs(root.use(folders).data)
  return Math.floor((bavail * bsize) / MEGABYTE)
}

function watchDisk(root: Scope): void {
  const config = root.use(configuration)
  const log = root.use(logger)
  const hook = root.use(webhook)
  let isLow = false

  function judge(freeMb: number): void {
    const { min_free_mb } = config.read(alertSettings).alerts
    if (isLow === freeMb < min_free_mb * (isLow ? DISK_RECOVERY_MARGIN : 1)) return
    isLow = !isLow
    const message = isLow
      ? `磁盘只剩 ${freeMb} MB，写满后聊天记录和提醒将无法保存`
      : `磁盘空间已恢复，还有 ${freeMb} MB`
    log[isLow ? 'warn' : 'info'](message)
    void hook.tell({ kind: 'disk', state: isLow ? 'firing' : 'recovered', message })
  }

  const check = () => freeMegabytes(root).then(judge, (error) => log.debug('查不到磁盘的剩余空间', error))
  void check()
  root.every(MINUTE, check)
  root.onClose(config.changed.on(check))
}

export function watchAccount(account: Scope): void {
  watchConnection(account)
  watchSwitches(account)
}

/** Reports a chat whose switch keeps messages back, once until it is on again. */
function watchSwitches(account: Scope): void {
  const off = new Set<string>()
  account.onClose(
    account.use(qqAccount).events.on('switch', ({ chat, problem }) => {
      if (off.has(chatKey(chat)) === (problem !== undefined)) return
      off[problem ? 'add' : 'delete'](chatKey(chat))
      const message = problem ?? `${describeChat(chat)}已允许机器人发主动消息`
      void account.use(webhook).tell({ kind: 'switch', state: problem ? 'firing' : 'recovered', message })
    }),
  )
}

/** Reports an account that stays offline, however often the reason changes, and its return. */
function watchConnection(account: Scope): void {
  const client = account.use(qqAccount)
  const hook = account.use(webhook)
  const name = () => `QQ 账号${client.knownSelfId ? ` ${client.knownSelfId} ` : ''}`
  let isReported = false
  let patience: NodeJS.Timeout | undefined

  function report(): void {
    isReported = true
    void hook.tell({ kind: 'offline', state: 'firing', message: `${name()}离线了：${client.problem}` })
  }

  function onChange(): void {
    if (!client.online) {
      const { offline_seconds } = account.use(configuration).read(alertSettings).alerts
      patience ??= setTimeout(report, offline_seconds * SECOND).unref()
      return
    }
    clearTimeout(patience)
    patience = undefined
    if (isReported) void hook.tell({ kind: 'offline', state: 'recovered', message: `${name()}已恢复在线` })
    isReported = false
  }

  onChange()
  account.onClose(client.events.on('status', onChange))
  account.onClose(() => clearTimeout(patience))
}
