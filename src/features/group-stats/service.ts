import { dayInZone } from '../../core/time.ts'
import { asDate, asFields, asNumber, asRows, asText, type Fields } from '../../qq/values.ts'
import { type QqWeb, unexpectedReply } from '../../qq-web/client.ts'

const REPORT = '/m/qun/activedata/proxy/domain/qun.qq.com/cgi-bin/manager/report'
const LUCKY = '/v2/luckyword/proxy/domain/qun.qq.com/cgi-bin/group_lucky_word'
const headers = { 'qname-service': '976321:131072', 'qname-space': 'Production' }
const SIGN_INS_ASKED_FOR = 100
const ALREADY_DRAWN = 11004
const ALREADY_SO = 11111

export async function getGroupLevel(web: QqWeb, groupId: number) {
  const { info } = await web.ask('qqweb.qq.com', ({ bkn, uin }) => ({
    path: '/c/activedata/get_credit_level_info',
    query: { bkn, uin, gc: groupId },
    headers: { referer: `https://qqweb.qq.com/m/business/qunlevel/index.html?gc=${groupId}` },
  }))
  const { uiGroupLevel, group_name } = asFields(info)
  if (uiGroupLevel === undefined) throw unexpectedReply('群星级')
  return { group_name: asText(group_name), level: asNumber(uiGroupLevel) }
}

export async function listSignInsOnWeb(web: QqWeb, groupId: number) {
  // QQ's day turns at midnight in Beijing, wherever the bot is.
  const dayYmd = dayInZone(Date.now(), 'Asia/Shanghai').replaceAll('-', '')
  const { response } = await web.ask('qun.qq.com', ({ gTk, uin }) => ({
    path: '/v2/signin/trpc/GetDaySignedList',
    query: { g_tk: gTk },
    headers,
    json: { dayYmd, offset: 0, limit: SIGN_INS_ASKED_FOR, uid: String(uin), groupId: String(groupId) },
  }))
  if (!response) throw unexpectedReply('打卡名单')
  return asRows(asRows(asFields(response).page)[0]?.infos).map((row) => ({
    user_id: asNumber(row.uid),
    name: asText(row.uidGroupNick),
    time: asDate(row.signedTimeStamp),
  }))
}

async function report(web: QqWeb, page: string, groupId: number, weekly: boolean, query?: object): Promise<Fields> {
  const reply = await web.ask('qun.qq.com', ({ bkn }) => ({
    path: `${REPORT}/${page}`,
    query: { bkn, gc: groupId, time: Number(weekly), ...query },
    headers,
  }))
  return asFields(reply.data)
}

/** For yesterday, or the last seven days. */
export async function getSpeakRank(web: QqWeb, groupId: number, weekly: boolean) {
  const { speakRank } = await report(web, 'list', groupId, weekly, { type: 0, start: 0 })
  if (!Array.isArray(speakRank)) throw unexpectedReply('发言榜')
  return asRows(speakRank).map((row) => ({
    user_id: asNumber(row.uin),
    name: asText(row.nickname),
    messages: asNumber(row.msgCount),
  }))
}

export async function getActivity(web: QqWeb, groupId: number, weekly: boolean) {
  const data = await report(web, 'index', groupId, weekly)
  const figure = (value: unknown) => (value === undefined ? undefined : asNumber(value))
  const messages = figure(data.msgCount ?? data.msg_count)
  if (messages === undefined) throw unexpectedReply('活跃数据')
  return {
    messages,
    speakers: figure(data.activeNum ?? data.active_num),
    joined: figure(data.joinNum ?? data.join_num),
    left: figure(data.exitNum ?? data.exit_num),
  }
}

function lucky(web: QqWeb, page: string, groupId: number, body: object, tolerate?: number[]): Promise<Fields> {
  return web.ask('qun.qq.com', ({ bkn }) => ({
    path: `${LUCKY}/${page}`,
    query: { bkn },
    headers,
    json: { group_code: groupId, ...body },
    isWrite: page !== 'word_list',
    tolerate,
  }))
}

/** A word comes wrapped in any number of `word_info`. */
function toWord(wrapped: unknown): { word_id: string; word: string; meaning: string } | undefined {
  const { word_info, word_id, wording, word_desc } = asFields(wrapped)
  if (word_info) return toWord(word_info)
  return wording ? { word_id: asText(word_id), word: asText(wording), meaning: asText(word_desc) } : undefined
}

export async function listLuckyWords(web: QqWeb, groupId: number, limit: number) {
  const { data } = await lucky(web, 'word_list', groupId, { start: 0, limit, need_equip_info: true })
  if (!data) throw unexpectedReply('幸运字符')
  const { word_list, equip_info } = asFields(data)
  return { equipped: toWord(equip_info)?.word, words: asRows(word_list).flatMap((row) => toWord(row) ?? []) }
}

export async function drawLuckyWord(web: QqWeb, groupId: number) {
  const { code, data } = await lucky(web, 'draw_lottery', groupId, {}, [ALREADY_DRAWN])
  return { isSpent: code === ALREADY_DRAWN, word: toWord(data) }
}

export async function equipLuckyWord(web: QqWeb, groupId: number, wordId: string): Promise<void> {
  await lucky(web, 'equip', groupId, { word_id: wordId })
}

export async function switchLuckyWords(web: QqWeb, groupId: number, enable: boolean): Promise<void> {
  await lucky(web, 'setting', groupId, { cmd: enable ? 1 : 2 }, [ALREADY_SO])
}
