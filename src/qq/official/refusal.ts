import type { FailureKind } from '../../core/failure.ts'
import { withShortIds } from '../../core/open-id.ts'
import { clip } from '../../core/text.ts'
import type { Chat } from '../chat.ts'
import { DO_NOT_REPEAT, Refusal, type RefusalClass, UNKNOWN_OUTCOME } from '../refusal.ts'
import { asNumber, asText, type Fields } from '../values.ts'

interface Meaning {
  codes: number[]
  says: string
  kind?: FailureKind
  class?: RefusalClass
  hint?: string
}

const CHECK_CREDENTIALS = '到 q.qq.com 核对机器人的 AppID 和 AppSecret；重置过 AppSecret 就要填新的'

/** Earlier entries win, since a reply may carry two codes. */
const MEANINGS = {
  address: {
    codes: [11298],
    says: '本机的公网 IP 不在机器人的 IP 白名单里',
    kind: 'auth',
    hint: '到 q.qq.com 的开发设置里，把本机的公网 IP 加进白名单',
  },
  rate: {
    codes: [100017, 100001, 40034100, 1100100],
    says: '调用太频繁，或额度已用完',
    class: 'rate',
    hint: '稍后再试',
  },
  token: { codes: [11241, 11242, 11243, 11244, 40011027], says: '令牌无效', kind: 'auth', hint: CHECK_CREDENTIALS },
  credentials: { codes: [100016], says: 'AppID 或 AppSecret 不对', kind: 'auth', hint: CHECK_CREDENTIALS },
  bot: {
    codes: [100007, 10004, 11265],
    says: '没有这个 AppID，或机器人已被封禁',
    kind: 'auth',
    hint: CHECK_CREDENTIALS,
  },
  spent: {
    codes: [40034005, 304103, 40034128, 40034024, 40034025, 40034026, 40034027, 304026, 304027, 304028],
    says: '这条消息已经不能再回复',
  },
  repeated: { codes: [40054005], says: '这条消息发过了' },
  switch: { codes: [40034105, 40034102, 40054013], says: '主动消息没有打开', class: 'switch off' },
  link: { codes: [40054010, 304003, 40034028], says: '消息里有不允许的链接', class: 'permission' },
  content: { codes: [40034006, 1100101], says: '消息内容没有通过审核', class: 'permission', hint: '换个说法' },
  length: { codes: [40054007, 40054018], says: '消息太长' },
  markdown: { codes: [22006, 340069, 40034011, 40034124, 40034127, 304036], says: '不接受这种格式的消息' },
  everyone: { codes: [304019], says: '今天不能再 @全体成员 了', class: 'permission', hint: '去掉 @全体成员 再发' },
  muted: { codes: [40054002, 850018], says: '机器人被禁言了', class: 'permission' },
  stranger: { codes: [40054003, 40034101, 40054004], says: '机器人不在这个群里，或对方没有添加它', class: 'missing' },
  unknownMessage: { codes: [40061002], says: '找不到这条消息', class: 'missing' },
  offline: { codes: [40054016], says: '机器人已下线', class: 'offline' },
  transfer: { codes: [304080, 40034004, 850026, 850027, 40093001], says: '文件没有传成功', class: 'send failed' },
  busy: { codes: [40054006, 50015014, 50065001], says: '暂时没能办成', class: 'send failed', hint: '稍后再试' },
  format: { codes: [850019, 40093008], says: '不支持这种文件格式', class: 'permission' },
  size: { codes: [850031], says: '文件太大', kind: 'limit', class: 'permission' },
  uploads: { codes: [40093002], says: '今天的上传额度已用完', kind: 'limit', class: 'permission' },
  full: { codes: [40093003], says: '群文件的空间已满', kind: 'limit', class: 'permission' },
  late: { codes: [40064004], says: '只能撤回两分钟以内的消息', class: 'permission' },
  rank: {
    codes: [11703, 40011030, 40062003],
    says: '机器人的权限不足',
    class: 'permission',
    hint: '请群主把机器人设为管理员；它只能管理普通成员',
  },
  unoffered: {
    codes: [11253, 11254, 40012010],
    says: '没有对这个机器人开放这项功能',
    kind: 'unsupported',
    class: 'unsupported',
  },
  review: { codes: [304023, 304024], says: '消息在等待人工审核' },
  fault: { codes: [50055001, 50055002], says: 'QQ 的服务出了故障' },
  other: { codes: [], says: '拒绝了这个请求' },
} satisfies Record<string, Meaning>

export type Reason = keyof typeof MEANINGS

const BY_STATUS: Record<number, Reason> = { 401: 'token', 404: 'unoffered', 405: 'unoffered', 429: 'rate' }

/** QQ's no. Code acts on `reason`, which comes from the codes: the wording and the HTTP status are poor guides. */
export class ApiRefusal extends Refusal {
  readonly reason: Reason

  constructor(reason: Reason, detail: string, isWrite: boolean) {
    const { says, kind = 'onebot', ...details }: Meaning = MEANINGS[reason]
    const isUnknown = (reason === 'fault' || reason === 'review') && isWrite
    super(
      kind,
      `QQ 开放平台：${says}（${detail}）${isUnknown ? `，${UNKNOWN_OUTCOME}` : ''}`,
      isUnknown ? { class: 'unknown outcome', hint: DO_NOT_REPEAT } : details,
    )
    this.reason = reason
  }
}

/** Undefined if the reply is a success. */
export function refusalIn(status: number, body: Fields, isWrite: boolean): ApiRefusal | undefined {
  const codes = [body.code, body.err_code].map(asNumber).filter(Boolean)
  if (status < 300 && codes.length === 0) return undefined
  const known = Object.entries<Meaning>(MEANINGS).find(([, meaning]) => meaning.codes.some((c) => codes.includes(c)))
  const reason = (known?.[0] as Reason | undefined) ?? BY_STATUS[status] ?? (status >= 500 ? 'fault' : 'other')
  const detail = `${codes[0] ?? `HTTP ${status}`} ${clip(withShortIds(asText(body.message)), 100)}`
  return new ApiRefusal(reason, detail.trim(), isWrite)
}

export const reasonOf = (error: unknown): Reason | undefined => (error instanceof ApiRefusal ? error.reason : undefined)

/** Names the switch, and who can turn it on. */
export function switchOff({ type, id }: Chat): Refusal {
  const message =
    type === 'group'
      ? `群 ${id} 没有允许机器人发主动消息：请群主在手机 QQ 里打开机器人的资料页，打开“机器人主动在群聊内发言”开关`
      : `${id} 关闭了机器人的主动消息：请对方在手机 QQ 里打开机器人的设置，打开允许主动发送消息的开关`
  return new Refusal('onebot', message, { class: 'switch off', hint: '不要重试；有人对机器人说话之后，它才能回复' })
}
