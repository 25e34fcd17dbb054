import { forwardItem, messageRecord } from '../message-shapes.ts'
import type { Qq } from '../qq.ts'
import type { Actions } from './action.ts'
import { deny, messageOf } from './lookups.ts'

const NAPCAT_UNRECALLED = [
  'Timeout: NTEvent serviceAndMethod:NodeIKernelMsgService/recallMsg ListenerName:NodeIKernelMsgListener/onMsgInfoListUpdate EventRet:',
  JSON.stringify({ result: 9001, errMsg: 'permission denied' }, null, 4),
].join('\n')

/** SnowLuma and NapCat also take the id of the message that holds the forward, SnowLuma only if it is positive. */
function forwardIdIn(qq: Qq, messageId: number): string {
  const holder =
    qq.is('napuketto') || (qq.is('snowluma', 'napcat') && messageId > 0) ? qq.world.messages.get(messageId) : undefined
  return String(holder?.segments.find(({ type }) => type === 'forward')?.data.id)
}

export const messageActions: Actions = {
  get_msg(params, qq) {
    if (qq.is('napcat') && params.number('message_id') === 0) qq.refuse('参数message_id不能为空')
    return messageRecord(qq, messageOf(params, qq))
  },

  delete_msg(params, qq) {
    const gone = { snowluma: 'message not found or not retractable', napcat: 'Recall failed' }
    const message = messageOf(params, qq, gone)
    if (message.recalled) qq.refuse(gone.snowluma)
    if (qq.world.botMayRecall(message)) qq.cause.recall({ messageId: message.id, operatorId: qq.selfId })
    // Those that do not read QQ's answer say ok.
    else if (!qq.is('snowluma', 'llonebot', 'lagrange')) deny(qq, 'recall', { napcat: NAPCAT_UNRECALLED })
  },

  get_forward_msg(params, qq) {
    const id = params.text('id', 'message_id')
    if (!id && qq.is('snowluma')) qq.refuse('id or message_id is required', 'param')
    if (!id) qq.refuse('message_id is required')
    const { forwards } = qq.world.messages
    const items =
      forwards.get(id) ??
      forwards.get(forwardIdIn(qq, Number(id))) ??
      qq.refuse({
        default: '消息不存在',
        snowluma: 'download forward message payload is empty',
        napcat: 'protocolFallbackLogic: 找不到相关的聊天记录',
        'go-cqhttp': 'MSG_NOT_FOUND 消息不存在',
      })
    return { [qq.is('lagrange') ? 'message' : 'messages']: items.map((item) => forwardItem(qq, item)) }
  },
}
