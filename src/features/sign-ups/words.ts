import { simplified } from '../../core/simplified.ts'
import { fold } from '../../retrieval/tokens.ts'

/** `named` says what it answers. `plain` could answer little else. `bare`, such as +1, could answer anything. */
export type Clarity = 'named' | 'plain' | 'bare'

export const NUMERALS = '一二三四五六七八九十'
export const QUESTION = /[?吗]|什么|怎么|咋|哪|谁|几[点个人号位]|多少|是不是|要不要|有没有|去不去|有人/
export const UNDECIDED = /待定|暂定|不一定|不确定|看情况|再说(?=$|,)|再看/
/** With any of these, a message has not made up its mind, or speaks of someone else or another time. */
export const HEDGE = new RegExp(`${UNDECIDED.source}|再说|如果|要是|的话|才怪|个鬼|开玩笑|[他她]|上次|下次|去年`)

const CLOSING = /(?:[\s,.。!~吧啊呀哈啦哦噢喔嘞咯呗]|谢谢|\p{Extended_Pictographic}|\p{Emoji_Modifier})+$/u
const SAID_AGAIN = /^(\p{sc=Han}{2,6}?)(?:[, ]?\1)+(?=$|,)/u

export const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`, 'u')

/** One spelling, with commas between clauses and nothing ornamental at the end. */
export const tidy = (text: string): string =>
  simplified(fold(text))
    .replaceAll('➕', '+')
    .replace(/[!。;~]+/g, ',')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(CLOSING, '')
    .replace(SAID_AGAIN, '$1')
