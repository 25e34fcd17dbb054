import { NUMERALS } from './words.ts'

// How people say how many of them are coming.

export const NUMBER = `(?:[1-9]\\d?(?!\\d)|[${NUMERALS}两俩仨])`
const RELATIVE =
  '[男女小]?朋友|家属|家人|同学|同事|[室舍男女]友|闺蜜|娃|孩子|小孩|宝宝|对象|老[婆公]|媳妇|儿子|女儿|爸爸?|妈妈?|哥哥?|姐姐?|弟弟?|妹妹?'
const GUEST = `(?:我[的家]?)?(${NUMBER})?[个位名]?(?:${RELATIVE}|人)`
const GUESTS = new RegExp(GUEST, 'gu')
/** A bare count after a guest, as in 和朋友两个人, is not more guests. */
const GUEST_LIST = `${GUEST}(?:(?:[和跟+、]|(?!${NUMBER}[个位名]?人))${GUEST}){0,5}`
const PARTY = new RegExp(
  `^[ ,:(]*(?:我?(?:再?带上?|加上?|[和跟+])(?<guests>${GUEST_LIST})(?:一起)?|带(?<brought>${NUMBER})[个位]?|` +
    `(?<adults>${NUMBER})大(?<children>${NUMBER})小|一家(?<family>${NUMBER})口|` +
    `我?[和跟]${GUEST_LIST}(?:一起|一?共)?(?<total>${NUMBER})个?人|` +
    // With no unit, a larger number is an age, a size or mere enthusiasm.
    `(?:一?共|[+x×*] ?)?(?:(?<all>${NUMBER}) ?(?:个?人|[个位名])|(?<few>[1-5一两俩仨三])))\\)?(?=$|[ ,])`,
  'u',
)
const COMPANY = new RegExp(`${RELATIVE}|${NUMBER} ?(?:个?人|位|大)|我们|\\+|^[和跟]`, 'u')
const NOT_COMPANY = /不带|没带|[能可]以?[带载坐捎拉]/

export const numberOf = (text: string): number => Number(text) || NUMERALS.indexOf(text) + 1 || (text === '仨' ? 3 : 2)

/** A number of people at the start of a text, the speaker among them. */
export function readParty(text: string): { people: number; rest: string } | undefined {
  const match = PARTY.exec(text)
  if (!match) return undefined
  const { guests, brought, adults, children, family, total, all, few } = match.groups ?? {}
  const others = guests ? [...guests.matchAll(GUESTS)].map(([, count = '1']) => count) : brought ? [brought] : []
  const parts = others.length > 0 ? ['1', ...others] : [adults, children, family, total, all, few]
  const people = parts.reduce((sum, part) => sum + (part ? numberOf(part) : 0), 0)
  return { people, rest: text.slice(match[0].length) }
}

/** Whether words that were not read as a number may still speak of more people. */
export const hintsAtCompany = (text: string): boolean => COMPANY.test(text) && !NOT_COMPANY.test(text)
