import { parseWhen } from '../../time-phrases/parse.ts'

const NEXT_DAY = /次日|翌日|第二天|隔天|明天/

/** When what starts at `start` is to end. A start at midnight belongs to the evening before, so 次日 is the day it opens. */
export function endAfter(start: number, until: string, zone: string): number {
  const isNextDay = NEXT_DAY.test(until) || /明[早晨]/.test(until)
  return parseWhen(until.replace(NEXT_DAY, '明天'), isNextDay ? start - 1 : start, zone).dueAt
}

/** 今晚12点禁言，明天6点解除: both days count from today. */
export const countsFromToday = (until: string): boolean => /[今明]|后天|[这本下].?(?:周|星期|礼拜|月)/.test(until)
