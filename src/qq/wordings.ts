import type { RefusalClass } from './refusal.ts'

/** In the order to test them: "API 不存在" is not a missing target. */
const CLASSES: [RefusalClass, label: string, pattern: RegExp, hint: string][] = [
  [
    'unsupported',
    'NapCat 的 packetBackend 不可用',
    /packetBackend/i,
    '这个功能要靠它：换用 NapCat 支持的 QQ 版本，并查看它启动日志里的 packetBackend',
  ],
  ['unknown outcome', '超时', /timeout|timed out|超时/i, '稍后再试，并查看协议端的日志'],
  [
    'unsupported',
    '协议端不支持',
    /unknown action|not supported|not yet implemented|未知动作|不支持的A|未知的消息类型|API[ _]?(不存在|NOT_FOUND)|暂不支持/i,
    '这个协议端或版本没有此功能；若所有调用都这样，检查地址是否多写了路径',
  ],
  [
    'offline',
    '未登录',
    /not (logged|login|online)|offline|未登[录陆]|离线|掉线|登录.{0,3}(失效|过期)/i,
    '到协议端重新登录 QQ',
  ],
  [
    'rate',
    '频率限制',
    /频繁|频率|风控|限[速流]|上限|too (many|frequent|fast)|rate.?limit|frequen/i,
    '过一段时间再试，不要连续重试',
  ],
  [
    'permission',
    '权限不足',
    /权限|无权|不是(管理员|群主)|被禁言|permission|denied|forbidden|cannot ban|NOT_MANAGEABLE|not.(group.)?(admin|owner)|120101005/i,
    '确认机器人在该群是管理员或群主，且身份高于对方',
  ],
  [
    'missing',
    '目标不存在',
    /not.found|not exist|no such|not in group|uid error|Recall failed|不存在|未找到|找不到|不在群|已过期|无法获取用户/i,
    '核对群号、QQ 号或消息 ID，可先用 get_group_list 等查询',
  ],
  ['permission', '不是好友', /不是.{0,2}好友|为好友|not.{0,3}friend/i, '请对方先加机器人为好友'],
  ['send failed', 'QQ 没有接收', /发送.{0,4}失败|send.{0,16}failed/i, '查看协议端的日志；内容可能被 QQ 拦下了'],
]

/**
 * What a refusal's words say of its cause. QQ's own reach us through every implementation, with no fixed code.
 * `known` is a class that the implementation's own code has settled.
 */
export function classify(
  wording: string,
  known?: RefusalClass,
): { class: RefusalClass; label: string; hint: string } | undefined {
  const row = CLASSES.find(([name, , pattern]) => (known ? name === known : pattern.test(wording)))
  return row && { class: row[0], label: row[1], hint: row[3] }
}
