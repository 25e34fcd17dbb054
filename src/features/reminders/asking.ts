import type { OwnWords } from '../../runtime/asking/own-words.ts'
import type { Wording } from '../../runtime/asking/wording.ts'
import type { CallPlan } from '../../runtime/plan.ts'
import type { Request } from './arrange.ts'

const LATER =
  /提醒|[叫喊]|定时|定个|闹钟|任务|每|天天|[后点]|明[天早晚]|今晚|周.|\d:\d|\d ?[号日]|remind|every|schedule/
const ERRAND =
  /提醒|[叫喊帮给请让发查搜说讲问报推播看读写做用把]|定时|闹钟|任务|告诉|通知|总结|统计|整理|remind|tell|send|check/
const REPEATS = /每|天天|工作日|周末|隔|every|daily|cron/i
const OFTEN =
  /(?:每|隔|every)[^天日周月年点]*(?:[秒分刻]|小时|钟头|min|hour|sec)|cron:\s*\S*[*/,-]|cron:\s*\S+\s+\S*[*/,-]/i

export function summariseJob({ kind, phrase, text, recipient }: Request, { people, quote }: Wording): string {
  if (kind === 'task') return `设一个定时任务，时间是${quote(phrase)}，内容是${quote(text)}`
  return `设一个提醒，时间是${quote(phrase)}，提醒${recipient ? people(recipient) : '你'}${quote(text)}`
}

export function isJobRequested({ phrase, text, recipient }: Request, words: OwnWords, { caller }: CallPlan): boolean {
  // A model may reword a time, but may not make it repeat, or repeat within the day, by itself.
  const isAsOften = OFTEN.test(phrase)
    ? words.has(OFTEN) && words.covers(phrase.replace(/\d+/g, ''))
    : !REPEATS.test(phrase) || words.has(REPEATS)
  const isForSomeoneNamed = !recipient || recipient === caller.userId || words.names(recipient)
  return (
    words.has(LATER) &&
    words.has(ERRAND) &&
    words.isPlain &&
    isAsOften &&
    isForSomeoneNamed &&
    words.isParaphrasedBy(text)
  )
}
