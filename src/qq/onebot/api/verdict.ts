import { Failure } from '../../../core/failure.ts'
import { asFields, asNumber, asText } from '../../values.ts'
import type { OneBot } from '../calls.ts'

/** A write for which NapCat answers `ok` whatever QQ said, and passes QQ's verdict on inside the data. */
export async function writeAndCheck(bot: OneBot, action: string, params: object, options?: { slow: boolean }) {
  const data = asFields(await bot.write(action, params, options))
  const { errorCode, errorMsg } = asFields(data.result)
  const code = asNumber(errorCode) || asNumber(data.errCode) || (data.result === true ? 0 : asNumber(data.result))
  if (code === 0 && data.valid !== false && data.result !== false) return data
  const said = asText(errorMsg) || asText(data.errMsg) || asText(data.message)
  throw new Failure(
    'onebot',
    `${action} 失败：QQ 拒绝了${code ? `（code=${code}）` : ''}${said ? `，原话：${said}` : ''}`,
  )
}
