import Nzh from 'nzh'

/** `-10001.5` is 负一万零一点五. Only a leading 一十 is shortened to 十. */
export const inWords = (decimal: string): string =>
  Nzh.cn.encodeS(decimal, { tenMin: false }).replace(/^(负?)一十/, '$1十')

/** As written on a cheque. `decimal` has two places; without cents the amount ends in 整. */
export const inCapitals = (decimal: string): string =>
  Nzh.cn.toMoney(decimal.replace(/\.00$/, '').replace(/^-0$/, '0'), { outSymbol: false })
