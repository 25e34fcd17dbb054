import { currentCall } from '../../custom/guest/calls.ts'
import { context as ownContext } from '../../custom/guest/context.ts'
import { bot, builtin, getMember } from '../yunzai/bot.ts'
import { getEvent, isMaster } from '../yunzai/event.ts'
import { segment } from '../yunzai/messages.ts'
import { api } from './api.ts'

/** The base of chatai-plugin's class form. Subclasses set their own fields. */
class CustomTool {
  constructor(fields: object = {}) {
    Object.assign(this, fields)
  }
}

async function getBotPermission(groupId = getEvent()?.group_id) {
  const self = Number(bot.uin ?? (await builtin('get_login_info')).user_id)
  const { role = 'unknown' } = groupId ? await getMember(groupId, self).catch(() => ({ role: undefined })) : {}
  return { role, isAdmin: role === 'admin' || role === 'owner', isOwner: role === 'owner', inGroup: role !== 'unknown' }
}

const adapter = () => currentCall()?.facts.dialect ?? 'onebot'

/** baibao's own context, with chatai-plugin's members added. Getters are copied as getters. */
const context = Object.defineProperties(
  {
    get isMaster() {
      return isMaster()
    },
    ...{ bot, getEvent, getBotPermission, message: segment },
    getBot: () => bot,
    getApi: () => api,
    getAdapter: () => ({ adapter: adapter(), isNT: true, canAiVoice: adapter() === 'napcat' }),
    isNapCat: () => adapter() === 'napcat',
    isNT: () => true,
    isIcqq: () => false,
    isQQBot: () => false,
  },
  {
    ...Object.getOwnPropertyDescriptors(ownContext),
    // Both have this name: a rule's event when a rule runs the tool, and otherwise the message in Yunzai's shape.
    event: { enumerable: true, get: () => ownContext.event ?? getEvent() },
  },
)

const withCallableMaster = Object.create(context, { isMaster: { value: isMaster } })

/** Some files call `ctx.isMaster()`. A function is always truthy, so only a file that never does otherwise gets one. */
export function contextFor(source: string): unknown {
  const isAlwaysCalled = source.includes('isMaster') && !/\bisMaster\b(?!(\?\.)?\()/.test(source)
  return isAlwaysCalled ? withCallableMaster : context
}

/** The globals that a file written for chatai-plugin or Yunzai expects. */
export function installGlobals(): void {
  const { debug, info, warn, error } = console
  Object.assign(globalThis, {
    [Symbol.for('baibao')]: { getBuiltinToolContext: () => context, CustomTool },
    Bot: bot,
    segment,
    logger: { debug, info, warn, error, mark: info },
  })
}
